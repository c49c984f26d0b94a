package dev.selvedge.api;

import java.util.List;

/**
 * How a tool appears on the command line.
 *
 * @param words such as {@code [skills, find]}
 * @param summary one line for a person
 * @param examples whole command lines, without the program's name
 */
public record Command(List<String> words, String summary, List<String> examples) {
  public Command {
    words = List.copyOf(words);
    examples = List.copyOf(examples);
  }
}
