package dev.selvedge.skills.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.Source;
import dev.selvedge.skills.source.DumpLine;
import dev.selvedge.skills.source.SkillReader;
import dev.selvedge.sources.RelativePaths;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

/** Writes the catalog as a dump that another machine can add. */
public final class ExportSkills {

  record Input(
      @Doc("The dump to write: .jsonl, .jsonl.gz or .jsonl.xz") @Positional("FILE") String file,
      @Doc("Export only these sources") @Alias("source") List<String> sources,
      @Doc("Replace the file if it exists") boolean force) {}

  record Output(
      @Doc("The dump") String file,
      @Doc("How many skills it holds") long skills,
      @Doc("Its size in bytes") long bytes) {}

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;

  public ExportSkills(ToolsetContext context, Supplier<Catalog> catalog) {
    this.context = context;
    this.catalog = catalog;
  }

  public Tool<?, ?> tool() {
    return Tool.named("export_skills", Input.class, Output.class)
        .description(
            "Writes the catalog's skills, with all their files, as a dump that `skills add` takes"
                + " on another machine.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS)
        .command(
            "skills export",
            "Write the catalog as a dump for another machine.",
            "skills export catalog.jsonl.gz")
        .text(
            output ->
                "Wrote "
                    + Units.count(output.skills(), "skill")
                    + " to "
                    + output.file()
                    + " ("
                    + Units.bytes(output.bytes())
                    + ").")
        .handler(this::export);
  }

  private Output export(Input input, Call call) {
    Path file = context.environment().resolve(input.file());
    if (!file.toString().matches(".*\\.jsonl(\\.gz|\\.xz)?")) {
      throw ToolError.invalid(
          "A dump's name must end in .jsonl, .jsonl.gz or .jsonl.xz, by which `skills add` knows"
              + " it.");
    }
    AtomicFile.vacant(file, input.force());
    List<Source> sources =
        (input.sources().isEmpty()
                ? catalog.get().sources().stream()
                : input.sources().stream()
                    .flatMap(
                        typed ->
                            catalog.get().sourcesMeantBy(typed, context.environment()).stream()))
            .filter(source -> !source.isBuiltIn())
            .distinct()
            .toList();
    if (sources.isEmpty()) {
      throw ToolError.notFound(
          "There is nothing to export but the built-in skills, which every Selvedge has. Add a"
              + " source first.");
    }
    Dump dump =
        new Dump(
            call.progress(),
            sources.stream().mapToLong(source -> catalog.get().count(source.name(), null)).sum());
    AtomicFile.write(
        file,
        out -> {
          try (OutputStream packed = pack(out, file.toString())) {
            // One reading transaction, so that a sync meanwhile cannot mix two versions of a
            // source.
            context
                .database()
                .read(_ -> sources.stream().map(source -> dump.write(source, packed)).toList());
          }
        });
    return new Output(file.toString(), dump.skills, file.toFile().length());
  }

  private static OutputStream pack(OutputStream out, String name) throws IOException {
    if (name.endsWith(".xz")) {
      return new XZOutputStream(out, new LZMA2Options(2));
    }
    return name.endsWith(".gz") ? new GZIPOutputStream(out, 1 << 16) : out;
  }

  private final class Dump {

    private final Progress progress;
    private final long total;
    private long skills;

    Dump(Progress progress, long total) {
      this.progress = progress;
      this.total = total;
    }

    Source write(Source source, OutputStream out) {
      List<Skill> all = catalog.get().list(source.name(), null, Long.MAX_VALUE, 0);
      // A skill inside another is among that one's files too, and is written once, as itself.
      Set<String> written =
          all.stream().map(Skill::path).collect(Collectors.toCollection(HashSet::new));
      try {
        for (Skill skill : all) {
          write(skill, written, out);
          progress.checkCancelled();
          progress.report("Exporting", skills, total);
        }
      } catch (IOException e) {
        throw ToolError.io("write the dump", e);
      }
      return source;
    }

    private void write(Skill skill, Set<String> written, OutputStream out) throws IOException {
      List<String> missing =
          skill.missing().stream()
              .filter(each -> !each.reason().equals(SkillReader.NOT_IN_SOURCE))
              .flatMap(each -> RelativePaths.follow(skill.path(), each.path()).stream())
              .toList();
      for (SkillFiles.File file : catalog.get().bundles().load(skill.bundle()).files()) {
        String path = RelativePaths.follow(skill.path(), file.path()).orElseThrow();
        boolean isManifest = path.equals(skill.path());
        if (isManifest || written.add(path)) {
          String text = new String(file.bytes(), UTF_8);
          boolean isText =
              text.indexOf('\0') < 0 && Arrays.equals(text.getBytes(UTF_8), file.bytes());

          DumpLine line =
              new DumpLine(
                  skill.source(),
                  skill.commit(),
                  path,
                  isText ? text : null,
                  isText ? null : Base64.getEncoder().encodeToString(file.bytes()),
                  file.executable() ? true : null,
                  isManifest && !missing.isEmpty() ? missing : null,
                  DumpLine.FORMAT);
          out.write((Json.compact(line) + "\n").getBytes(UTF_8));
        }
      }
      skills++;
    }
  }
}
