package dev.selvedge.agent.model;

import static dev.selvedge.testkit.MockModels.calling;
import static dev.selvedge.testkit.MockModels.saying;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.agent.Rig;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.MockModels;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ModelSetupTest {
  private static final String ENTRY =
      "'%s':{'tool_call':%s,'reasoning':true,'reasoning_options':[{'type':'effort','values':['low','high']}],'release_date':'%s','limit':{'context':900000,'input':%d},'cost':{'input':1,'output':%d}}";

  @TempDir Path folder;
  private Rig rig;

  @BeforeEach
  void open() {
    rig = new Rig(folder, "model.default", "");
    rig.models
        .serve(
            "/v1/models",
            "{'data':[{'id':'old','shutdown_date':'2020-01-31'},{'id':'speech'},{'id':'small','deprecation':null},{'id':'middle','shutdown_date':null},{'id':'large'},{'id':'going','shutdown_date':'2999-01-01'}]}")
        .serve(
            "/catalog",
            "{'openai':{'models':{"
                + String.join(
                    ",",
                    ENTRY.formatted("old", true, "2019-01-01", 1, 1),
                    ENTRY.formatted("speech", false, "2026-12-01", 1, 1),
                    ENTRY.formatted("small", true, "2026-11-01", 100_000, 1),
                    ENTRY.formatted("middle", true, "2026-10-01", 200_000, 8),
                    ENTRY.formatted("large", true, "2026-09-01", 300_000, 40),
                    ENTRY.formatted("unlisted", true, "2026-12-01", 1, 1))
                + "}}}");
  }

  @AfterEach
  void close() {
    rig.close();
  }

  private Result setUp(String model, boolean test) {
    return rig.call("set_up_agent", Map.of("model", model, "test", test));
  }

  @Test
  void whatIsOfferedIsWhatTheProviderListsAndHasNotShutDown() {
    JsonNode listed = rig.call("list_models", Map.of("provider", "openai")).orThrow().structured();
    assertThat(listed.findValuesAsString("model"))
        .containsExactly("openai/small", "openai/middle", "openai/large", "openai/going");
    assertThat(listed.path("proposed").asString()).isEqualTo("openai/middle");
    assertThat(setUp("openai/old", false).text()).contains("shut down");
    assertThat(setUp("openai/midle", false).structured().path("warnings").toString())
        .contains("Did you mean 'middle'");
  }

  @Test
  void pricesAndWindowsComeFromTheCatalogOutliveItAndGiveWayToTheSettings() {
    Models models = rig.agent.models();
    assertThat(models.named("openai/middle").window()).isZero();
    setUp("openai/middle", false).orThrow();
    rig.models.serve("/catalog", "<html>");
    assertThat(setUp("openai/middle", false).structured().path("warnings").toString())
        .contains("could not be taken");
    assertThat(models.named("openai/middle-2026-10-01").facts())
        .isEqualTo(new ModelLimitsAndPrices(200_000, 1.0, null, 8.0));
    rig.set("models", "{\"openai/middle\": {\"context_window\": 5000}}");
    assertThat(models.chosen(null).facts())
        .isEqualTo(new ModelLimitsAndPrices(5_000, 1.0, null, 8.0));

    rig.set("reasoning_effort", "max");
    rig.models.reply(saying("Hello."));
    assertThat(rig.say("Hi").usage().costUsd()).isPositive();
    assertThat(rig.models.lastBody()).contains("\"reasoning_effort\":\"high\"");
  }

  @Test
  void withNoModelNamedTheFirstProviderWithAKeyProposesOne() {
    rig.models.serve(
        "/v1/models",
        "{'data':[{'id':'gone','lifecycle':'retired'},{'id':'now','lifecycle':'deprecated','retires_at':'2020-01-01T00:00:00Z','max_input_tokens':77000}]}");
    assertThat(rig.call("set_up_agent", Map.of()).orThrow().structured().path("model").asString())
        .isEqualTo("anthropic/now");
    assertThat(rig.agent.models().chosen(null).window()).isEqualTo(77_000);
  }

  @Test
  void aModelThatMistralHasDeprecatedComesLast() {
    rig.models.serve(
        "/v1/models", "{'data':[{'id':'a','deprecation':'2026-01-01T12:00:00Z'},{'id':'b'}]}");
    assertThat(
            rig.call("list_models", Map.of("provider", "openai"))
                .orThrow()
                .structured()
                .findValuesAsString("model"))
        .containsExactly("openai/b", "openai/a");
  }

  @Test
  void theTestWantsARealToolCall() {
    rig.models.reply(saying("ready"));
    assertThat(setUp("ollama/small", true).text()).contains("no proper tool call");
    assertThatThrownBy(() -> rig.agent.models().chosen(null))
        .hasMessageContaining("No model is chosen");
  }

  @Test
  void ollamasSmallWindowIsNoticedBySetUpAndInATurn() {
    String loaded = "{'models':[{'name':'small:latest','context_length':%d}]}";
    rig.models
        .serve("/api/ps", loaded.formatted(4_096))
        .reply(calling("report_status", "{'ready':true}"), saying("ready"));
    assertThat(setUp("ollama/small", true).text())
        .contains("only 4,096 tokens", "OLLAMA_CONTEXT_LENGTH");

    rig.set("model.default", "ollama/small");
    rig.models.reply(
        MockModels.streaming(
            "{'choices':[{'delta':{'content':'Eh?'},'finish_reason':'stop'}],'usage':{'prompt_tokens':4095}}"));
    assertThatThrownBy(() -> rig.say("word ".repeat(9_000))).hasMessageContaining("cut the rest");

    rig.models
        .serve("/api/ps", loaded.formatted(65_536))
        .reply(calling("report_status", "{'ready':true}"), saying("ready"));
    assertThat(setUp("ollama/small", true).structured().path("answer").asString())
        .isEqualTo("ready");
    assertThat(rig.agent.models().chosen(null).window()).isEqualTo(65_536);
  }

  @Test
  void aServerThatDoesNotTellItsWindowIsMeasured() {
    rig.addProvider("lab", "chat");
    rig.models.reply(
        calling("report_status", "{'ready':true}"),
        saying("ready"),
        MockModels.streaming(
            "{'choices':[{'delta':{},'finish_reason':'stop'}],'usage':{'prompt_tokens':2048}}"));
    assertThat(setUp("lab/small", true).text()).contains("only 2,048 tokens");
  }
}
