package dev.selvedge.workspace.web;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.agent.AgentEvent;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.api.agent.AgentHook.Reaction;
import dev.selvedge.api.agent.AgentHook.Scene;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.io.http.Addresses;
import java.net.URI;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The addresses that each conversation has been given: by the person, a search or a page. The model
 * did not write these, so fetching one as it stands carries nothing that the model knows.
 */
final class KnownUrls implements AgentHook {
  private static final int MOST_KEPT = 20_000;
  private static final String CLOSERS = ".,;:!?)}'*_`";

  /** From a scheme or a host's name to a space, a quote, or the next part of a Markdown link. */
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?i)(?<![\\w.-])(?=https?://|[\\w-]++\\.\\w)"
              + "(?:(?!]\\(|(?<=\\)),?\\[)[^\\s<>\"]){1,2000}+");

  private final Map<String, SequencedSet<String>> byConversation = new HashMap<>();

  /** A sub-agent's first message is its parent model's writing, and so does not count. */
  @Override
  public Reaction on(Scene scene, AgentEvent moment) {
    if (moment instanceof AgentEvent.BeforeTurn turn && !scene.isSubAgent()) {
      if (!knows(scene.conversation())) {
        turn.history().get().stream()
            .filter(remark -> remark.role().equals("user"))
            .forEach(remark -> note(scene.conversation(), remark.content()));
      }
      note(scene.conversation(), turn.userMessage());
    } else if (moment instanceof AgentEvent.SessionFinalize) {
      forget(scene.conversation());
    }
    return Reaction.NONE;
  }

  synchronized void note(String conversation, String text) {
    SequencedSet<String> known =
        byConversation.computeIfAbsent(conversation, _ -> new LinkedHashSet<>());
    ADDRESS
        .matcher(text)
        .results()
        .map(MatchResult::group)
        .flatMap(KnownUrls::readings)
        .flatMap(each -> keyOf(each).stream())
        .forEach(known::addLast);
    while (known.size() > MOST_KEPT) {
      known.removeFirst();
    }
  }

  synchronized boolean has(String conversation, URI address) {
    return knows(conversation)
        && requireNonNull(byConversation.get(conversation)).contains(keyOf(address));
  }

  private synchronized boolean knows(String conversation) {
    return byConversation.containsKey(conversation);
  }

  private synchronized void forget(String conversation) {
    byConversation.remove(conversation);
  }

  /** Punctuation at an address's end may be its own, the sentence's or a Markdown link's. */
  private static Stream<String> readings(String found) {
    int bare = found.length();
    while (bare > Math.max(0, found.length() - 4) && CLOSERS.indexOf(found.charAt(bare - 1)) >= 0) {
      bare--;
    }
    return IntStream.concat(
            IntStream.rangeClosed(bare, found.length()),
            IntStream.of(found.indexOf(')'), found.lastIndexOf(')')))
        .filter(end -> end > 0)
        .distinct()
        .mapToObj(end -> found.substring(0, end));
  }

  private static Optional<String> keyOf(String written) {
    try {
      return Optional.of(keyOf(AddressPolicy.addressOf(written)));
    } catch (ToolError _) {
      return Optional.empty();
    }
  }

  /** Neither the scheme nor a last slash can hold a message. */
  private static String keyOf(URI address) {
    return Sha256.of(
        address.getRawAuthority() + Addresses.pathAndQuery(address).replaceFirst("/$", ""));
  }
}
