package dev.selvedge.skills.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Progress;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.json.Json;
import dev.selvedge.skills.TestHome;
import dev.selvedge.skills.lock.SkillSupply;
import dev.selvedge.testkit.GitRepository;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class EverydayInstallTest {
  @TempDir Path root;
  private GitRepository upstream;
  private Member user;

  @BeforeEach
  void start() throws IOException {
    upstream = Member.upstream(root, "acme/kit", "knit", "knots", "sew");
    upstream.write("README.md", "A kit.");
    upstream.write("skills/sew/scripts/run.sh", "echo sew");
    upstream.commit();
    upstream.git("checkout", "--quiet", "-b", "feature/T-1");
    upstream.write("skills/weave/SKILL.md", TestHome.skill("weave", "Weaves."));
    upstream.commit();
    upstream.git("tag", "v2");
    upstream.git("checkout", "--quiet", "main");
    user = new Member(root, "user", "codex");
  }

  @AfterEach
  void stop() {
    user.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          acme/kit | knit knots sew
          acme/kit@* | knit knots sew
          acme/kit@kn* | knit knots
          acme/kit@sew | sew
          acme/kit@v2 | knit knots sew weave
          acme/kit#v2@weave | weave
          https://skills.sh/acme/kit/knots | knots
          https://www.skills.sh/acme/kit | knit knots sew
          https://github.com/acme/kit/tree/feature/T-1/skills/weave | weave
          https://github.com/acme/kit/tree/feature%2FT-1/skills/weave | weave
          https://github.com/acme/kit/tree/feature/T-1?tab=readme-ov-file | knit knots sew weave
          https://github.com/acme/kit?tab=readme-ov-file#install | knit knots sew
          https://github.com/acme/kit#readme | knit knots sew
          https://github.com/acme/kit/blob/main/README.md | knit knots sew
          github.com/acme/kit/blob/main/skills/sew/scripts/run.sh#L1 | sew
          https://github.com/acme/kit/issues/3 | knit knots sew
          https://github.com/acme/kit/releases/tag/v2 | knit knots sew weave
          https://raw.githubusercontent.com/acme/kit/refs/heads/feature/T-1/skills/weave/SKILL.md | weave
          https://git.example/acme/kit/-/tree/feature/T-1/skills/weave?ref_type=heads | weave
          https://git.example/acme/kit/-/merge_requests/2 | knit knots sew
          https://git.example/acme/kit/src/branch/feature/T-1/skills/weave/SKILL.md | weave
          """)
  void oneCommandInstallsFromASourceThatWasNotAdded(String typed, String skills) {
    assertThat(user.run("install", "skills", typed))
        .containsExactlyElementsOf(
            Stream.of(skills.split(" ")).map(name -> ".agents/" + name + " installed").toList());
  }

  @Test
  void addingASkillByNameTakesOnlyThatUntilTheSourceIsAddedWhole() {
    user.home.add("acme/kit@sew");
    assertThatThrownBy(() -> user.home.add("acme/kit@knotts"))
        .hasMessageContaining("Did you mean 'knots'");
    user.home.add("https://skills.sh/acme/kit/knit");
    user.home.sync();
    assertThat(user.home.names()).containsExactly("knit", "sew");
    assertThat(user.run("install", "skills", "acme/kit")).hasSize(3);
    user.home.add("acme/kit@sew");
    assertThat(user.home.names()).containsExactly("knit", "knots", "sew");
  }

  @Test
  void aSubfolderBringsTheSkillsThatItLinksTo() throws IOException {
    Files.createDirectories(upstream.folder().resolve("chosen"));
    Files.createSymbolicLink(upstream.folder().resolve("chosen/sew"), Path.of("../skills/sew"));
    upstream.commit();
    user.home.call("add_skills", "sources", "acme/kit", "subfolder", "chosen");
    assertThat(user.home.names()).containsExactly("sew");
  }

  @Test
  void oneBadSkillStopsNoOtherAndTheListCoversEveryHost() throws IOException {
    Files.createDirectories(user.userHome.resolve(".claude/skills/knit"));
    Files.writeString(
        user.userHome.resolve(".claude/skills/knit/SKILL.md"), TestHome.skill("knit", "Mine."));
    assertThat(
            user.run("install", "skills", List.of("acme/none@x", "acme/kit@knit", "acme/kit@sew")))
        .containsExactlyInAnyOrder(
            "failed",
            ".claude/knit refused",
            ".agents/knit installed",
            ".claude/sew installed",
            ".agents/sew installed");
    assertThat(
            user.home
                .call("list_skills", "installed", true)
                .path("installed")
                .valueStream()
                .map(
                    item ->
                        item.path("name").asString()
                            + " "
                            + item.at("/hosts/0").asString()
                            + " "
                            + item.path("status").asString()))
        .containsExactlyInAnyOrder(
            "knit claude unmanaged", "knit codex intact", "sew claude intact", "sew codex intact");
  }

  @Test
  void aPersonPicksAmongASourcesSkills() {
    Iterator<String> answers = List.of("7", "1, se*").iterator();
    List<String> shown = new ArrayList<>();
    UserPrompter person =
        new UserPrompter() {
          @Override
          public boolean canBeAsked() {
            return true;
          }

          @Override
          public Optional<ObjectNode> ask(String key, String message, ObjectNode form) {
            shown.add(message);
            return Optional.of(Json.object().put("skills", answers.next()));
          }
        };
    JsonNode result =
        user.home
            .core()
            .dispatcher()
            .call(
                Caller.owner(),
                "install_skills",
                Json.object().put("skills", "acme/kit"),
                Progress.NONE,
                person)
            .orThrow()
            .structured();
    assertThat(shown.getFirst()).contains("2  knots", "Does sew work.");
    assertThat(shown.getLast()).contains("from 1 to 3");
    assertThat(Member.statuses(result))
        .containsExactly(".agents/knit installed", ".agents/sew installed");
  }

  @Test
  void anyRangeOfAPickerIsThoseSkillsOrARefusal() {
    List<SkillSupply.Choice> choices =
        IntStream.range(0, 9)
            .mapToObj(i -> new SkillSupply.Choice("a/b", "s" + i, "", Verdict.PASS))
            .toList();
    Property.check(
        200,
        random -> {
          int first = random.nextInt(12);
          int last = random.nextInt(12);
          String typed =
              first
                  + Property.oneOf(random, List.of("-", " - "))
                  + last
                  + Property.oneOf(random, List.of("", ",", " "));
          if (first >= 1 && first <= last && last <= 9) {
            assertThat(SkillPicker.read(typed, choices))
                .isEqualTo(choices.subList(first - 1, last));
          } else {
            assertThatThrownBy(() -> SkillPicker.read(typed, choices))
                .hasMessageContaining("none of the skills");
          }
        });
  }

  @Test
  void aLockedRefStandsUntilAnotherIsAskedFor() throws IOException {
    user.run("install", "skills", List.of("acme/kit#v2@sew"), "project", true);
    String locked = user.text(".agents/skills/sew/SKILL.md");
    upstream.write("skills/sew/SKILL.md", TestHome.skill("sew", "Newer."));
    upstream.commit();
    try (Member mate = new Member(root, "mate")) {
      mate.home.write(
          ".agents/skills/selvedge-lock.json", user.text(".agents/skills/selvedge-lock.json"));

      assertThat(
              mate.run(
                  "install",
                  "skills",
                  List.of("acme/kit@sew"),
                  "project",
                  true,
                  "host",
                  List.of("codex", "claude")))
          .containsExactlyInAnyOrder(".agents/sew restored", ".claude/sew installed");
      assertThat(mate.text(".claude/skills/sew/SKILL.md")).isEqualTo(locked);

      assertThat(mate.run("install", "skills", List.of("acme/kit#main@sew"), "project", true))
          .containsExactlyInAnyOrder(".agents/sew updated", ".claude/sew updated");
      assertThat(mate.text(".claude/skills/sew/SKILL.md")).contains("Newer.");
    }
  }
}
