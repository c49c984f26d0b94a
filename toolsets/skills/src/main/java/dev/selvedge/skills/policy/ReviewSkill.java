package dev.selvedge.skills.policy;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.audit.Finding;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFileStore;
import dev.selvedge.skills.catalog.StoredFile;
import dev.selvedge.skills.catalog.VerdictText;
import dev.selvedge.skills.load.SkillResolver;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lets an admin read a skill, withheld or not, without releasing it to anyone. */
public record ReviewSkill(
    ToolsetContext context, Supplier<Catalog> catalog, SkillResolver resolver) {
  public static final String NAME = "review_skill";
  private static final int MAX_TEXT = 1_000_000;
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

  /** What to read. */
  public record Input(
      @Doc("SOURCE@SKILL") @Positional("SKILL") @Range(min = 1, max = 800) String skill,
      @Doc("One of its files; by default SKILL.md and each file with a finding") @Positional("PATH")
          @Nullable String path) {}

  /** One file. */
  public record File(
      @Doc("Its path from the skill's folder") String path,
      @Doc(
              "Its text, with control codes spelled out; absent if it is binary or was left out for"
                  + " size")
          @Nullable String text,
      @Doc("What was found in it") List<Finding> findings) {}

  /** The files that were asked for. */
  public record Output(
      @Doc("The content hash, which waive_findings takes") String sha256,
      @Doc("The files") List<File> files,
      @Doc("Findings, of outside scanners too, in no file that is shown")
          List<Finding> otherFindings,
      @Doc("What is not shown") List<String> notices) {}

  public Tool<?, ?> tool() {
    return Tool.named(NAME, Input.class, Output.class)
        .description(
            "Shows a skill's text with its findings in place, even if it is withheld. Nothing is"
                + " released.")
        .effect(Effect.READ)
        .role(Role.ADMIN)
        .traits(Trait.NOT_FOR_MODELS)
        .command(
            "skills review",
            "Read a skill with its findings in place, even if it is withheld.",
            "skills review builtin@selvedge")
        .view(ReviewSkill::view)
        .handler(this::review);
  }

  private Output review(Input input, Call call) {
    Skill skill = resolver.resolve(null, input.skill(), null, call.caller());
    call.describeEvent(skill.ref());
    SkillFileStore store = catalog.get().bundles();
    List<Finding> findings = new ArrayList<>(store.report(skill.bundle()).findings());
    ExternalScan.of(context.database(), skill.bundle())
        .forEach(scan -> findings.addAll(scan.report().findings()));
    Map<String, List<Finding>> byFile =
        findings.stream()
            .collect(Collectors.groupingBy(Finding::file, LinkedHashMap::new, Collectors.toList()));
    List<StoredFile> chosen =
        store.verifiedFiles(skill.bundle()).stream()
            .filter(
                file ->
                    input.path() != null
                        ? file.path().equals(input.path())
                        : file.path().equals(skill.manifestFile())
                            || byFile.containsKey(file.path()))
            .sorted(Comparator.comparing(file -> !file.path().equals(skill.manifestFile())))
            .toList();
    if (chosen.isEmpty()) {
      throw ToolError.notFound(
          skill.ref() + " has no such file. `selvedge skills show` lists its files.");
    }
    List<File> files = new ArrayList<>();
    List<String> notices = new ArrayList<>();
    long room = MAX_TEXT;
    for (StoredFile file : chosen) {
      boolean fits = files.isEmpty() || file.size() <= room;
      if (fits) {
        room -= file.size();
      } else {
        notices.add(file.path() + " is left out for its size. Review it by itself.");
      }
      files.add(
          new File(
              file.path(),
              fits ? textOf(store.load(file).bytes()) : null,
              requireNonNullElse(byFile.remove(file.path()), List.of())));
    }
    return new Output(
        skill.bundle(), files, byFile.values().stream().flatMap(List::stream).toList(), notices);
  }

  private static @Nullable String textOf(byte[] bytes) {
    return Texts.isBinary(bytes)
        ? null
        : CONTROL
            .matcher(Texts.decode(bytes))
            .replaceAll(code -> "[U+%04X]".formatted((int) code.group().charAt(0)));
  }

  private static View view(Output output) {
    View view = new View();
    for (File file : output.files()) {
      view.line(Tone.STRONG.of(file.path()));
      Map<Integer, List<Finding>> byLine =
          file.findings().stream()
              .collect(Collectors.groupingBy(Finding::line, TreeMap::new, Collectors.toList()));
      int number = 0;
      for (String line : requireNonNullElse(file.text(), "(not shown)").lines().toList()) {
        view.verbatim("%5d  %s".formatted(++number, line));
        VerdictText.show(requireNonNullElse(byLine.remove(number), List.of()), view);
      }
      byLine.values().forEach(rest -> VerdictText.show(rest, view));
      view.blank();
    }
    VerdictText.show(output.otherFindings(), view);
    output.notices().forEach(notice -> view.line(Tone.WARNING.of(notice)));
    return view;
  }
}
