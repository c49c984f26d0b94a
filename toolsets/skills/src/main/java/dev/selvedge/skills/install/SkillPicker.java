package dev.selvedge.skills.install;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.skills.lock.SkillSupply;
import dev.selvedge.skills.policy.Glob;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/** Asks which of a source's skills to install. Where nobody can be asked, all are taken. */
record SkillPicker(UserPrompter person) {
  private static final int TRIES = 3;
  private static final int LINE = 100;
  private static final Pattern RANGE = Pattern.compile("(\\d{1,6})(?:-(\\d{1,6}))?");

  List<SkillSupply.Choice> pick(List<SkillSupply.Choice> choices) {
    if (!person.canBeAsked()) {
      return choices;
    }
    ObjectNode form = Json.object().put("type", "object");
    form.putObject("properties")
        .putObject("skills")
        .put("type", "string")
        .put("title", "Which? Numbers such as 1 3-5, names, or all");
    String message =
        IntStream.range(0, choices.size())
            .mapToObj(i -> line(i + 1, choices.get(i)))
            .collect(joining("\n"));
    for (int tried = 1; ; tried++) {
      String answer =
          person
              .ask("skills-" + tried, message, form)
              .map(values -> values.path("skills").asString(""))
              .orElse("");
      if (answer.isBlank()) {
        throw new ToolError(ErrorCode.CANCELLED, "No skill was chosen, so none was installed.");
      }
      try {
        return read(answer, choices);
      } catch (ToolError e) {
        if (tried == TRIES) {
          throw e;
        }
        message = e.getMessage();
      }
    }
  }

  private static String line(int number, SkillSupply.Choice choice) {
    return Texts.shorten(
        "%3d  %-32s %s%s"
            .formatted(
                number,
                choice.skill(),
                choice.verdict() == Verdict.PASS
                    ? ""
                    : "(" + JsonShape.nameOf(choice.verdict()) + ") ",
                ControlCodes.oneLine(choice.description())),
        LINE);
  }

  static List<SkillSupply.Choice> read(String answer, List<SkillSupply.Choice> choices) {
    Set<SkillSupply.Choice> picked = new LinkedHashSet<>();
    for (String word :
        answer.strip().replaceAll("(?<=\\d)\\s*-\\s*(?=\\d)", "-").split("[\\s,;]+", -1)) {
      Matcher range = RANGE.matcher(word);
      List<SkillSupply.Choice> meant;
      if (range.matches()) {
        int first = Integer.parseInt(range.group(1));
        int last = Integer.parseInt(requireNonNullElse(range.group(2), range.group(1)));
        meant =
            first >= 1 && first <= last && last <= choices.size()
                ? choices.subList(first - 1, last)
                : List.of();
      } else {
        meant =
            choices.stream()
                .filter(
                    choice ->
                        word.equalsIgnoreCase("all") || new Glob(word).matches(choice.skill()))
                .toList();
      }
      if (meant.isEmpty() && !word.isEmpty()) {
        throw ToolError.invalid(
            "'"
                + Texts.shorten(word, 60)
                + "' is none of the skills, which go from 1 to "
                + choices.size()
                + ".");
      }
      picked.addAll(meant);
    }
    return List.copyOf(picked);
  }
}
