package dev.selvedge.tui;

import static dev.selvedge.tui.Screen.FAINT;
import static dev.selvedge.tui.Screen.join;
import static dev.selvedge.tui.Screen.line;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.runtime.dispatch.ExceptionMapper;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** A list that typing narrows, beside the details of one row, with keys that act on that row. */
final class ListBrowser {
  private static final int MOST_LINES = 18;

  /** On a narrower screen the details go under the list. */
  private static final int SIDE_BY_SIDE = 76;

  /** One way of showing a row. It is made on a thread of its own. */
  private record Pane(String title, Function<BrowserRows.Row, View> view) {}

  /** An empty label keeps a key out of the help. */
  private record Action(String label, Runnable run) {}

  private record Shown(BrowserRows.Row row, Pane pane, CompletableFuture<View> view) {}

  private final Screen screen;
  private final CommandLineAccess host;
  private final Supplier<String> title;
  private final BrowserRows rows;
  private final List<Pane> panes = new ArrayList<>();
  private final SequencedMap<Integer, Action> actions = new LinkedHashMap<>();
  private final StringBuilder typed = new StringBuilder();
  private List<BrowserRows.Row> listed = List.of();
  private @Nullable Shown shown;
  private String whenEmpty = "There are none.";
  private String sought = "";
  private boolean stacked;
  private boolean following;
  private boolean full;
  private boolean open = true;
  private int position;
  private int top;
  private int pane;
  private int scroll;

  ListBrowser(Screen screen, CommandLineAccess host, Supplier<String> title, BrowserRows rows) {
    this.screen = screen;
    this.host = host;
    this.title = title;
    this.rows = rows;
  }

  ListBrowser pane(String name, Function<BrowserRows.Row, View> view) {
    panes.add(new Pane(name, view));
    return this;
  }

  /** A pane that the capital at the start of its name goes to. */
  ListBrowser keyedPane(String name, Function<BrowserRows.Row, View> view) {
    int index = panes.size();
    return pane(name, view).on(name.charAt(0), "", () -> pane = index);
  }

  /** The key for an action where people search in their own words, capitals included. */
  static int ctrl(char letter) {
    return letter - '@';
  }

  /** Keys are Enter, capitals, digits and {@link #ctrl}, since small letters narrow the list. */
  ListBrowser on(int key, String label, Runnable action) {
    actions.put(key, new Action(label, action));
    return this;
  }

  ListBrowser onRow(int key, String label, Consumer<BrowserRows.Row> action) {
    return on(key, label, () -> selected().ifPresent(action));
  }

  ListBrowser fullScreen(boolean wanted) {
    full = wanted;
    return this;
  }

  ListBrowser whenEmpty(String advice) {
    whenEmpty = advice;
    return this;
  }

  ListBrowser typing(String text) {
    typed.append(text);
    return this;
  }

  /** Goes to this row once it is there. */
  ListBrowser at(String name) {
    sought = name;
    return this;
  }

  /**
   * For a log: its rows get the whole width, and the last stays selected until the person moves.
   */
  ListBrowser tailing() {
    stacked = true;
    following = true;
    return on('F', "follow", () -> following = !following);
  }

  String typed() {
    return typed.toString();
  }

  boolean isFollowing() {
    return following;
  }

  void close() {
    open = false;
  }

  /** Returns when the person leaves, or an action closes it. */
  void run() {
    try {
      on(ctrl('F'), "", () -> full = !full);
      while (open) {
        screen.useFullScreen(full);
        update();
        screen.show(lines());
        take(screen.key());
      }
    } finally {
      screen.useFullScreen(false);
      screen.show(List.of());
    }
  }

  private Optional<BrowserRows.Row> selected() {
    return listed.isEmpty() ? Optional.empty() : Optional.of(listed.get(position));
  }

  private void update() {
    listed = rows.matching(typed.toString());
    if (!sought.isEmpty() && !rows.isBusy()) {
      int found = listed.stream().map(BrowserRows.Row::name).toList().indexOf(sought);
      position = found < 0 ? position : found;
      sought = "";
    }
    position =
        Math.clamp(following ? Integer.MAX_VALUE : position, 0, Math.max(0, listed.size() - 1));
    Pane current = panes.get(pane);
    BrowserRows.Row row = selected().orElse(null);
    if (row == null) {
      shown = null;
    } else if (shown == null || !shown.row().equals(row) || !shown.pane().equals(current)) {
      CompletableFuture<View> view =
          CompletableFuture.supplyAsync(() -> current.view().apply(row), Thread::startVirtualThread)
              .exceptionally(
                  trouble ->
                      new View()
                          .line(
                              Tone.BAD.of(
                                  ExceptionMapper.explain(
                                          requireNonNullElse(trouble.getCause(), trouble))
                                      .getMessage())));
      // Most are made at once, and a placeholder for those would flicker.
      view.copy().completeOnTimeout(new View(), 30, TimeUnit.MILLISECONDS).join();
      shown = new Shown(row, current, view);
      scroll = 0;
    }
  }

  private void take(int key) {
    Action action = actions.get(key);
    if (action != null) {
      act(action);
      return;
    }
    switch (key) {
      case Screen.ESCAPE, Screen.INTERRUPT, Screen.ENDED -> close();
      case Screen.UP -> moveTo(position - 1);
      case Screen.DOWN -> moveTo(position + 1);
      case Screen.HOME -> moveTo(0);
      case Screen.END -> moveTo(listed.size() - 1);
      case Screen.PAGE_UP -> scroll -= detailHeight() - 1;
      case Screen.PAGE_DOWN -> scroll += detailHeight() - 1;
      case '\t', Screen.RIGHT -> pane = (pane + 1) % panes.size();
      case Screen.LEFT -> pane = Math.floorMod(pane - 1, panes.size());
      case Screen.NOTHING, Screen.ENTER -> {}
      default -> {
        Screen.edit(typed, key);
        position = 0;
      }
    }
  }

  private void moveTo(int next) {
    following = false;
    position = next;
  }

  /** What an action prints stays above the browser. */
  private void act(Action action) {
    if (action.label().isEmpty()) {
      action.run().run();
      return;
    }
    // Keys can come faster than rows, and must not act on one that is about to be replaced.
    while (rows.isBusy()) {
      if (Screen.leaves(screen.key())) {
        return;
      }
      update();
    }
    screen.useFullScreen(false);
    screen.show(List.of());
    long prints = screen.prints();
    selected().ifPresent(row -> at(row.name()));
    try {
      action.run().run();
    } catch (ToolError e) {
      screen.print(Screen.BAD, CredentialRedactor.redact(e.getMessage()));
    }
    if (full && open && screen.prints() > prints) {
      do {
        screen.show(List.of(line(FAINT, "Any key goes back to the list.")));
      } while (screen.key() == Screen.NOTHING);
    }
    rows.refresh();
    shown = null;
  }

  private boolean isStacked() {
    return stacked || screen.width() < SIDE_BY_SIDE;
  }

  private int bodyHeight() {
    return full
        ? Math.max(3, screen.height() - 4 - help().size())
        : Math.clamp(screen.height() - 8L - help().size(), 3, MOST_LINES);
  }

  private int detailHeight() {
    return isStacked() ? Math.max(2, bodyHeight() / (stacked ? 3 : 2)) : bodyHeight();
  }

  private List<AttributedString> lines() {
    int width = screen.width() - 1;
    List<AttributedString> lines = new ArrayList<>();
    lines.add(
        join(
            line(Screen.STRONG, title.get()),
            line(
                FAINT,
                "  "
                    + (listed.isEmpty() ? "" : (position + 1) + "/" + listed.size())
                    + (rows.isBusy() ? " looking…" : ""))));
    if (listed.isEmpty()) {
      String why =
          !rows.problem().isEmpty()
              ? rows.problem()
              : rows.isBusy() ? "" : typed.isEmpty() ? whenEmpty : "Nothing matches.";
      lines.addAll(
          Screen.wrap(line(rows.problem().isEmpty() ? Screen.PLAIN : Screen.BAD, why), width));
    } else if (isStacked()) {
      lines.addAll(list(bodyHeight() - detailHeight(), width));
      lines.add(line(FAINT, "─".repeat(width)));
      lines.addAll(details(width));
    } else {
      int left = width * 2 / 5;
      List<AttributedString> list = list(bodyHeight(), left);
      List<AttributedString> details = details(width - left - 3);
      for (int i = 0; i < Math.max(list.size(), details.size()); i++) {
        AttributedString row = i < list.size() ? list.get(i) : AttributedString.EMPTY;
        lines.add(
            join(
                row,
                line(FAINT, " ".repeat(left - row.columnLength()) + " │ "),
                i < details.size() ? details.get(i) : AttributedString.EMPTY));
      }
    }
    while (full && lines.size() < bodyHeight() + 2) {
      lines.add(AttributedString.EMPTY);
    }
    lines.addAll(help());
    lines.add(join(line(FAINT, "type: "), line(Screen.PLAIN, typed.toString())));
    return lines;
  }

  private List<AttributedString> list(int height, int width) {
    top =
        Math.clamp(
            Math.min(top, listed.size() - height), Math.max(0, position - height + 1), position);
    List<AttributedString> lines = new ArrayList<>();
    for (int i = top; i < Math.min(listed.size(), top + height); i++) {
      BrowserRows.Row row = listed.get(i);
      lines.add(
          Screen.clip(
              join(
                  i == position
                      ? line(Screen.CODE.bold(), "› " + row.name())
                      : line(row.style(), "  " + row.name()),
                  line(FAINT, "  " + row.note())),
              width));
    }
    return lines;
  }

  private List<AttributedString> details(int width) {
    List<AttributedString> lines = new ArrayList<>();
    if (panes.size() > 1) {
      lines.add(
          join(
              panes.stream()
                  .map(
                      each ->
                          join(
                              line(
                                  each.equals(panes.get(pane)) ? Screen.STRONG.underline() : FAINT,
                                  each.title()),
                              line(FAINT, "  ")))
                  .toArray(AttributedString[]::new)));
    }
    List<AttributedString> all =
        host.layOut(requireNonNull(shown).view().getNow(new View().line("…")), width)
            .lines()
            .flatMap(
                each ->
                    Screen.wrap(AttributedString.fromAnsi(each.replace("\t", "    ")), width)
                        .stream())
            .toList();
    int room = Math.max(1, detailHeight() - lines.size());
    scroll = Math.clamp(scroll, 0, Math.max(0, all.size() - room));
    lines.addAll(all.subList(scroll, Math.min(all.size(), scroll + room)));
    if (scroll + room < all.size() && room > 1) {
      lines.set(lines.size() - 1, line(FAINT, "… PgDn shows more"));
    }
    return lines;
  }

  private static String nameOf(int key) {
    return key == Screen.ENTER
        ? "Enter"
        : key < ' ' ? "Ctrl-" + Character.toString(key + '@') : Character.toString(key);
  }

  /** No-break spaces keep each key on one line with its label. */
  private List<AttributedString> help() {
    Stream<String> own =
        actions.entrySet().stream()
            .filter(action -> !action.getValue().label().isEmpty())
            .map(action -> nameOf(action.getKey()) + " " + action.getValue().label());
    String keys =
        Stream.concat(
                own,
                Stream.of("Tab view", "Ctrl-F full screen", "Esc leaves")
                    .skip(panes.size() > 1 ? 0 : 1))
            .map(key -> key.replace(' ', '\u00a0'))
            .collect(joining("\u00a0· "));
    return Screen.wrap(line(FAINT, keys), screen.width() - 1).stream()
        .map(each -> line(FAINT, each.toString().replace('\u00a0', ' ')))
        .toList();
  }
}
