// Conveniences only: every page works without this file.

/** @param {Element} command */
function offerCopy(command) {
  const code = command.querySelector("code");
  if (!code) return;
  const button = document.createElement("button");
  button.type = "button";
  button.className = "copy";
  button.ariaLabel = "Copy the command";
  button.ariaLive = "polite";
  button.dataset.says = "Copy";
  button.addEventListener("click", async () => {
    // There is no clipboard over plain HTTP, and a browser may refuse it.
    getSelection()?.selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
      button.dataset.says = "Copied";
    } catch {
      button.dataset.says = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => (button.dataset.says = "Copy"), 2000);
  });
  command.prepend(button);
}

/** @param {HTMLInputElement} all */
function offerSelectAll(all) {
  const boxes = [...(all.form?.elements ?? [])].filter((each) => each instanceof HTMLInputElement).filter((box) => box.name === all.dataset.selects && !box.disabled);
  const follow = () => {
    const checked = boxes.filter((box) => box.checked).length;
    all.checked = checked === boxes.length;
    all.indeterminate = checked > 0 && !all.checked;
  };
  all.addEventListener("change", () => {
    for (const box of boxes) box.checked = all.checked;
  });
  for (const box of boxes) box.addEventListener("change", follow);
  all.hidden = boxes.length === 0;
  follow();
}

/** A line would otherwise break after a flag's dash. @param {Element} code */
function keepFlagsWhole(code) {
  const parts = (code.textContent ?? "").split(/(?<= )(--[a-z-]{1,24})/).map((part, i) => {
    const span = document.createElement("span");
    span.classList.toggle("flag", i % 2 === 1);
    span.textContent = part;
    return span;
  });
  code.replaceChildren(...parts);
}

document.querySelectorAll(".command code").forEach(keepFlagsWhole);
document.querySelectorAll(".command").forEach(offerCopy);
for (const input of document.querySelectorAll("input")) {
  if (input.dataset.selects) offerSelectAll(input);
}
