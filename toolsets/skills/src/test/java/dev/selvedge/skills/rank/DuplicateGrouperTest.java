package dev.selvedge.skills.rank;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DuplicateGrouperTest {
  @Test
  void copiesAreOneCandidateAndARewriteIsAnother(@TempDir Path folder) throws IOException {
    String description = "Prune apple trees in an orchard.";
    String body =
        IntStream.range(0, 150).mapToObj(n -> "Cut branch " + n + " back.").collect(joining("\n"));
    try (FakeModel model = new FakeModel();
        SearchHome home =
            new SearchHome(
                folder, "skills.encoder.url", model.url(), "skills.encoder.timeout_ms", "60000")) {
      home.write("gathered/exact", "pruning", description, body);
      home.write("gathered/edited", "pruning", description, body + "\nGathered by a collector.");
      home.write(
          "gathered/rewritten", "pruning-anew", description, body.replace("0 back", "0 right off"));
      home.write("dotfiles/.claude/skills/pruning", "pruning", description, body);
      home.write("author/pruning", "pruning", description, body);
      List.of("gathered", "dotfiles", "author").forEach(home::add);

      List<FindSkill.Candidate> found =
          home.find("prune the apple trees in my orchard").candidates();

      assertThat(found)
          .extracting(FindSkill.Candidate::path)
          .containsExactlyInAnyOrder("pruning/SKILL.md", "rewritten/SKILL.md");
      assertThat(
              found.stream()
                  .flatMap(candidate -> candidate.copies().stream())
                  .map(FindSkill.Copy::path))
          .containsExactlyInAnyOrder(
              "exact/SKILL.md", "edited/SKILL.md", ".claude/skills/pruning/SKILL.md");
    }
  }
}
