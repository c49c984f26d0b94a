package dev.selvedge.cli.team;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Environment;
import dev.selvedge.testkit.MockModels;
import dev.selvedge.testkit.Run;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** Questions that the fixed phrases do not cover, with and without a model. */
class MarketQuestionsTest {
  private static final String QUESTION = "it tanks 3% over a couple of hours; green by tomorrow?";

  private static ObjectNode draft(String feature, double value) {
    return MockModels.saying(
        "```json\n{'document':{'where':{'all':[['feature.%s','lte',%s]]}},'measure':{'kind':'close','direction':'up','magnitude':0,'horizon':'24h'}}\n```"
            .formatted(feature, value)
            .replace('\'', '"'));
  }

  @Test
  void aModelsStudyIsCheckedAndReadBack(@TempDir Path folder) {
    Environment plain = Environment.isolatedIn(folder);
    Team.cli(plain, "", "market", "demo", "--markets", "1", "--days", "2").success();
    assertThat(Team.cli(plain, "", "market", "ask", QUESTION).exit()).isEqualTo(2);

    MockModels models =
        new MockModels()
            .reply(
                draft("return_2h", -0.03),
                draft("ret_2h", -0.03),
                draft("ret_2h", -0.05),
                draft("ret_2h", -0.05));
    Environment chosen = plain.with("SELVEDGE_MODEL_DEFAULT", "openai/any");
    for (Map.Entry<String, String> variable : models.variables().entrySet()) {
      chosen = chosen.with(variable.getKey(), variable.getValue());
    }
    assertThat(Team.cli(chosen, "", "market", "ask", QUESTION).success())
        .contains("When the 2h return is at most -3%", "finished higher after 24h");
    assertThat(models.lastBody()).contains(QUESTION, "There is no such feature");

    Run rounded = Team.cli(chosen, "", "market", "ask", QUESTION);
    assertThat(rounded.exit()).isEqualTo(2);
    assertThat(rounded.out())
        .contains("leaves out the question's 3%")
        .doesNotContain("\"document\"");
  }
}
