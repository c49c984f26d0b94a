package dev.selvedge.plugins.run;

import dev.selvedge.api.agent.AgentHook.Remark;
import dev.selvedge.api.agent.AgentHook.Scene;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The conversations that are open, each with what waits to be said in it. */
public final class OpenConversations {
  private static final int MAX_OPEN = 1_000;
  private static final int MAX_WAITING = 32;

  private static final class Open {
    Scene scene;
    final List<Remark> remarks = new ArrayList<>();
    final Set<String> told = new HashSet<>();
    final Set<String> notices = new LinkedHashSet<>();

    Open(Scene scene) {
      this.scene = scene;
    }
  }

  private final LinkedHashMap<String, Open> open = new LinkedHashMap<>(16, 0.75f, true);

  public synchronized void enter(Scene scene) {
    open.computeIfAbsent(scene.sessionId(), _ -> new Open(scene)).scene = scene;
    if (open.size() > MAX_OPEN) {
      open.pollFirstEntry();
    }
  }

  /** Its sub-agents leave with it. */
  synchronized void leave(Scene scene) {
    open.values().removeIf(each -> each.scene.conversation().equals(scene.sessionId()));
  }

  synchronized Optional<Scene> scene(String session) {
    return Optional.ofNullable(open.get(session)).map(found -> found.scene);
  }

  /** A message that names no session goes only to a lone one at the terminal, never to a guess. */
  synchronized boolean inject(String session, Remark remark) {
    List<Open> parents = open.values().stream().filter(each -> !each.scene.isSubAgent()).toList();
    Open target = session.isEmpty() && parents.size() == 1 ? parents.getFirst() : open.get(session);
    return target != null
        && (!session.isEmpty() || target.scene.platform().equals("cli"))
        && target.remarks.size() < MAX_WAITING
        && target.remarks.add(remark);
  }

  public synchronized List<Remark> takeRemarks(Scene scene) {
    Open found = open.get(scene.sessionId());
    return found == null ? List.of() : drain(found.remarks);
  }

  /** Tells the person in a conversation, unless they have been told just this before. */
  public synchronized void tell(String session, String notice) {
    Open found = open.get(session);
    if (found != null && found.told.add(notice)) {
      found.notices.add(
          Texts.shorten(CredentialRedactor.redact(ControlCodes.oneLine(notice)), 1_000));
    }
  }

  public synchronized List<String> takeNotices(Scene scene) {
    Open found = open.get(scene.sessionId());
    return found == null ? List.of() : drain(found.notices);
  }

  private static <T> List<T> drain(Collection<T> waiting) {
    List<T> taken = List.copyOf(waiting);
    waiting.clear();
    return taken;
  }
}
