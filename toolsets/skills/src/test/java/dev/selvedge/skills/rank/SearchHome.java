package dev.selvedge.skills.rank;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Setting;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.skills.SkillsToolset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A throwaway home with a folder of skills to add to it. */
public final class SearchHome implements AutoCloseable {
  private static final String TEN =
      """
      pdf-forms|Fill in, merge and split PDF documents.|Open the form, map each field and flatten the result.
      postgres-tuning|Speed up slow PostgreSQL queries with indexes and plans.|Run EXPLAIN ANALYZE, then look for sequential scans.
      accessibility-audit|Audit a website for accessibility with screen readers.|Check contrast, focus order and alt text against WCAG.
      pitch-deck|Write an investor pitch deck for a startup.|Cover the problem, market, traction and the funding ask in ten slides.
      sourdough|Bake sourdough bread from a starter.|Fold the dough, proof it overnight and use a hot oven.
      kubernetes-debug|Debug crashing Kubernetes pods.|Describe the pod, read its logs and check the probes and limits.
      cover-letter|Write a cover letter for a job application.|Match your experience to the role in three paragraphs.
      video-trim|Cut and compress video files with ffmpeg.|Seek before the input and copy streams where you can.
      contract-review|Review a legal contract for risky clauses.|Read indemnity, liability and termination first.
      xiaohongshu|生成小红书营销文案|根据产品卖点写标题和正文。
      """;

  public record Query(String query, List<String> keywords) {}

  public final Path folder;
  public final Core core;

  /** Takes settings as pairs of a key and a value. */
  public SearchHome(Path folder, String... settings) {
    this.folder = folder;
    Environment environment = Environment.isolatedIn(folder).with("TEST_KEY", "open-sesame");
    for (int i = 0; i < settings.length; i += 2) {
      String variable = new Setting<>(settings[i], String.class, "", "").variable();
      environment = environment.with(variable, settings[i + 1]);
    }
    this.core = Core.start(environment, new NamedToolset("skills", SkillsToolset::new));
  }

  /** Adds a source from a process of its own: takes the folder, the source and settings. */
  public static void main(String[] arguments) {
    try (SearchHome home =
        new SearchHome(Path.of(arguments[0]), Arrays.copyOfRange(arguments, 2, arguments.length))) {
      home.add(arguments[1]);
    }
  }

  public void write(String path, String name, String description, String body) throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve(path)).resolve("SKILL.md"),
        "---\nname: " + name + "\ndescription: " + description + "\n---\n" + body + "\n");
  }

  /** Adds ten skills on unrelated topics, as the source {@code ten}. */
  public SearchHome withTenSkills() throws IOException {
    for (String line : TEN.lines().toList()) {
      String[] cells = line.split("\\|", -1);
      write("ten/" + cells[0], cells[0], cells[1], cells[2]);
    }
    add("ten");
    return this;
  }

  public JsonNode add(String source) {
    return call(
        "add_skills", "{\"sources\": " + Json.compact(folder.resolve(source).toString()) + "}");
  }

  public JsonNode call(String tool, String arguments) {
    return attempt(tool, arguments).orThrow().structured();
  }

  public Result attempt(String tool, String arguments) {
    return core.dispatcher().call(Caller.owner(), tool, Json.parse(arguments, "arguments"));
  }

  public FindSkill.Output find(String query, String... keywords) {
    return core.dispatcher()
        .invoke(
            Caller.owner(),
            "find_skill",
            new Query(query, List.of(keywords)),
            FindSkill.Output.class);
  }

  public List<String> names(String query, String... keywords) {
    return find(query, keywords).candidates().stream().map(FindSkill.Candidate::skill).toList();
  }

  @Override
  public void close() {
    core.close();
  }
}
