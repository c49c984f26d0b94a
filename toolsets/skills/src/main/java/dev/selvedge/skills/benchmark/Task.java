package dev.selvedge.skills.benchmark;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Range;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of the user's tasks. */
record Task(
    @Doc("What the agent is asked to do") @Range(min = 1, max = 20_000) String prompt,
    @Doc("Handed to the check command as SELVEDGE_EXPECTED") @Range(max = 20_000)
        @Nullable String expected,
    @Doc("A folder whose copy the agent starts in") @Nullable String folder) {
  private static final int MAX_FILE_BYTES = 4 << 20;

  /** Reads a task from each line: a prompt, or a JSON object. Folders are relative to the file. */
  static List<Task> readAll(Path file) {
    List<Task> tasks = new ArrayList<>();
    String text = Texts.unfenced(Texts.read(file, MAX_FILE_BYTES));
    if (text.strip().matches("(?s)\\[\\s*+[{\"].*]")) {
      throw ToolError.invalid(
          file + " is one JSON array. Write a task on each line, as `jq -c '.[]'` does.");
    }
    List<String> lines = text.lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      try {
        if (line.startsWith("{")) {
          Task task = Json.read(line, Task.class);
          tasks.add(
              task.folder() == null
                  ? task
                  : new Task(
                      task.prompt(),
                      task.expected(),
                      file.resolveSibling(task.folder()).toString()));
        } else if (!line.isEmpty() && !line.startsWith("#")) {
          tasks.add(new Task(line, null, null));
        }
      } catch (ToolError e) {
        throw new ToolError(
            ErrorCode.VALIDATION, file + ", line " + (i + 1) + ": " + e.getMessage(), e);
      }
    }
    return tasks;
  }
}
