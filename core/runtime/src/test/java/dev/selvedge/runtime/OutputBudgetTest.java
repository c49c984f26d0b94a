package dev.selvedge.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Toolset;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.Result;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputBudgetTest {
  record Piece(@Doc("What to repeat") String text) {}

  record Pieces(@Doc("The copies") List<String> pieces) {}

  private static Tool.Builder<Piece, Pieces> large(String name) {
    return Tool.named(name, Piece.class, Pieces.class)
        .description("Repeats.")
        .effect(Effect.READ)
        .role(Role.READER)
        .budget(2_000_000);
  }

  private static Pieces repeat(Piece piece, Call call) {
    return new Pieces(Collections.nCopies(2_500, piece.text()));
  }

  @Test
  void aModelsTextFitsTheSmallestHostWhileProgramsGetWhatTheToolAllows(@TempDir Path folder) {
    Toolset toolset =
        () ->
            List.of(
                large("json").handler(OutputBudgetTest::repeat),
                large("worded")
                    .text(output -> String.join("", output.pieces()))
                    .handler(OutputBudgetTest::repeat));
    Caller model = Caller.localModel(Surface.MCP, Role.READER, false, List.of());
    try (Core core =
        Core.start(Environment.isolatedIn(folder), new NamedToolset("sample", _ -> toolset))) {
      for (String tool : List.of("json", "worded")) {
        for (String piece : List.of("plain ", "翻訳", "\n", "\"\\", "😀")) {
          Result result =
              core.dispatcher().call(model, tool, Json.tree(new Piece(piece.repeat(40))));
          assertThat(Json.compact(result.text()).getBytes(UTF_8).length).isBetween(3_000, 40_000);
          assertThat(result.text().lines().count()).isLessThan(2_000);
          assertThat(result.text()).contains("Cut to fit");
          assertThat(result.structured().path("pieces").size()).isEqualTo(2_500);
        }
      }
    }
  }
}
