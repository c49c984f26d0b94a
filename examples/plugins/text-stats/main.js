function tool_call(name, argsJson) {
  const { text } = JSON.parse(argsJson);
  return JSON.stringify({
    lines: text === "" ? 0 : text.replace(/\n$/, "").split("\n").length,
    words: (text.match(/\S+/g) ?? []).length,
    characters: [...text].length,
  });
}
