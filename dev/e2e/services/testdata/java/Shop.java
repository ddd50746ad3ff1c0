import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.models.chat.completions.ChatCompletionCreateParams;
import com.openai.models.chat.completions.ChatCompletionToolMessageParam;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.FileWriter;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A tool loop on OpenAI's Java client, served as a Chat Completion. */
public class Shop {
  static final OpenAIClient client = OpenAIOkHttpClient.fromEnv();
  static final ObjectMapper json = new ObjectMapper();

  @JsonTypeName("get_order")
  public static class GetOrder {
    public String order_id;

    Object run() throws IOException {
      note("get_order " + order_id);
      boolean isPacked = order_id.equals("A-1001");
      return Map.of("id", order_id, "status", isPacked ? "packed" : "shipped", "total", isPacked ? 42 : 18);
    }
  }

  @JsonTypeName("refund_order")
  public static class RefundOrder {
    public String order_id;
    public int amount;

    Object run() throws IOException {
      note("refund_order " + order_id + " " + amount);
      return Map.of("refund", "RF-7301", "amount", amount);
    }
  }

  static void note(String line) throws IOException {
    try (var calls = new FileWriter(System.getenv("REAL_CALLS"), true)) {
      calls.write(line + "\n");
    }
  }

  static String answer(JsonNode messages) throws IOException {
    var request = ChatCompletionCreateParams.builder()
        .model("gpt-4.1-mini")
        .addTool(GetOrder.class)
        .addTool(RefundOrder.class)
        .addSystemMessage(Files.readString(Path.of("prompt.txt")));
    for (var message : messages) {
      switch (message.path("role").asText()) {
        case "user" -> request.addUserMessage(message.path("content").asText());
        case "assistant" -> request.addAssistantMessage(message.path("content").asText());
        default -> throw new IOException("a conversation has only the user's and the assistant's messages");
      }
    }
    while (true) {
      var said = client.chat().completions().create(request.build()).choices().get(0).message();
      if (said.toolCalls().isEmpty()) {
        return said.content().orElse("");
      }
      request.addMessage(said);
      for (var each : said.toolCalls().get()) {
        var call = each.asFunction();
        Object result = call.function().name().equals("get_order")
            ? call.function().arguments(GetOrder.class).run()
            : call.function().arguments(RefundOrder.class).run();
        request.addMessage(ChatCompletionToolMessageParam.builder().toolCallId(call.id()).contentAsJson(result).build());
      }
    }
  }

  static void chat(HttpExchange exchange) throws IOException {
    try (exchange) {
      var message = Map.of("role", "assistant", "content", answer(json.readTree(exchange.getRequestBody()).path("messages")));
      var choice = Map.of("index", 0, "message", message, "finish_reason", "stop");
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, 0);
      json.writeValue(exchange.getResponseBody(), Map.of("object", "chat.completion", "choices", List.of(choice)));
    } catch (IOException | RuntimeException failure) {
      failure.printStackTrace();
      throw failure;
    }
  }

  public static void main(String[] args) throws IOException {
    int port = Integer.parseInt(System.getenv().getOrDefault("PORT", "8080"));
    var server = HttpServer.create(new InetSocketAddress("127.0.0.1", port), 0);
    server.createContext("/v1/chat/completions", Shop::chat);
    server.start();
  }
}
