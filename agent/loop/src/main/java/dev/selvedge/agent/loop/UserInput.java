package dev.selvedge.agent.loop;

import dev.selvedge.agent.model.Message;
import dev.selvedge.api.Content;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the person sends: their own words, and what goes with those.
 *
 * @param attached such as files, a command's output or a skill, for the model alone
 */
public record UserInput(String typed, String attached, List<Content> images) {
  public UserInput(String typed) {
    this(typed, "", List.of());
  }

  public UserInput with(String text) {
    return text.isEmpty() ? this : new UserInput(typed, attached + "\n\n" + text, images);
  }

  public UserInput with(List<Content> more) {
    return new UserInput(typed, attached, Stream.concat(images.stream(), more.stream()).toList());
  }

  Message.User message() {
    return new Message.User(typed + attached, images);
  }
}
