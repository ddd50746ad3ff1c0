<!-- The libraries of the Java agent. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>benchcol</groupId>
  <artifactId>service-tests</artifactId>
  <version>0</version>
  <dependencies>
    <dependency>
      <groupId>com.openai</groupId>
      <artifactId>openai-java</artifactId>
      <version>4.109.0</version>
    </dependency>
  </dependencies>
</project>
