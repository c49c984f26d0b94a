package dev.selvedge.api;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The human behind a call, where the caller's program can put a question to them.
 *
 * <p>Ask before any side effect, and let a {@link ToolError} from asking pass: some clients get the
 * question as the call's result, and the handler then runs again from its start with the answer.
 */
public interface UserPrompter {
  UserPrompter ABSENT =
      new UserPrompter() {
        @Override
        public boolean canBeAsked() {
          return false;
        }

        @Override
        public Optional<ObjectNode> ask(String key, String message, ObjectNode form) {
          return Optional.empty();
        }
      };

  /** How a yes-or-no question went. */
  enum Answer {
    YES,
    /** They said no, or dismissed the question. */
    NO,
    /** Nobody could be asked, so the handler needs another form of consent. */
    NOT_ASKED
  }

  boolean canBeAsked();

  /** The folders on this machine that they have open, where their program tells. */
  default List<Path> openFolders() {
    return List.of();
  }

  /**
   * Has the person fill in a form.
   *
   * @param key tells this question from the handler's others
   * @param form the JSON Schema of a flat object
   * @return their values, unchecked; empty when they decline or cannot be asked
   */
  Optional<ObjectNode> ask(String key, String message, ObjectNode form);

  /** Asks yes or no. A yes holds only for these very words, so put what will happen in them. */
  default Answer confirm(String question) {
    if (!canBeAsked()) {
      return Answer.NOT_ASKED;
    }
    ObjectNode form = JsonNodeFactory.instance.objectNode().put("type", "object");
    form.putObject("properties")
        .putObject("confirm")
        .put("type", "boolean")
        .put("title", "Go ahead");
    form.putArray("required").add("confirm");
    String key = "confirm-" + UUID.nameUUIDFromBytes(question.getBytes(StandardCharsets.UTF_8));
    boolean agreed =
        ask(key, question, form)
            .filter(values -> values.path("confirm").booleanValue(false))
            .isPresent();
    return agreed ? Answer.YES : Answer.NO;
  }

  /**
   * As {@link #confirm(String)}, where the person may say yes to all questions of one scope.
   *
   * @param scope names them, as in "commands that start with `git push`"; empty for none
   */
  default Answer confirm(String question, String scope) {
    return confirm(question);
  }
}
