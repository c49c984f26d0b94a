package dev.selvedge.skills.change;

import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;

/** Shows a unified diff in colour. */
public final class DiffView {
  private DiffView() {}

  public static void show(String diff, View view) {
    for (String line : diff.lines().toList()) {
      Tone tone = line.startsWith("+") ? Tone.GOOD : line.startsWith("-") ? Tone.BAD : Tone.FAINT;
      view.indented(2, tone.of(line));
    }
  }
}
