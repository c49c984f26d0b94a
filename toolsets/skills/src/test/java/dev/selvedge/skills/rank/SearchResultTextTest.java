package dev.selvedge.skills.rank;

import static org.assertj.core.api.Assertions.assertThat;

import com.knuddels.jtokkit.Encodings;
import com.knuddels.jtokkit.api.Encoding;
import com.knuddels.jtokkit.api.EncodingType;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.skills.shortlist.LoadInstructions;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SearchResultTextTest {
  private static final Encoding O200K =
      Encodings.newLazyEncodingRegistry().getEncoding(EncodingType.O200K_BASE);
  private static final String PROSE =
      "Use when the user wants to review a pull request, or asks for feedback on changes before"
          + " merging. ";

  private static String textOfFive(String description) {
    List<FindSkill.Candidate> candidates =
        IntStream.range(0, 5)
            .mapToObj(
                i ->
                    new FindSkill.Candidate(
                        "anthropics/knowledge-work-plugins",
                        "gke-workload-troubleshooting-" + i,
                        "",
                        Texts.shorten(description, 1_024),
                        "c0ffee",
                        "",
                        0.2,
                        Verdict.WARN,
                        null,
                        List.of(),
                        null,
                        false,
                        false))
            .toList();
    return SearchResultText.text(
        new FindSkill.Output(
            "req_094c0f07040e90e3",
            candidates,
            false,
            List.of(),
            null,
            null,
            List.of(),
            null,
            LoadInstructions.DIRECTIVE,
            null));
  }

  @Test
  void fiveLongDescriptionsInAnyScriptCostAModelUnder450Tokens() {
    for (String description :
        List.of(
            PROSE,
            "根据产品卖点生成小红书营销文案。",
            "Проверяет договор на риски. ",
            "kubectl, OOMKilled, xqzt_v2/EKS; ",
            "🧪🚀✅ ")) {
      assertThat(O200K.countTokensOrdinary(textOfFive(description.repeat(100)))).isLessThan(450);
    }
    assertThat(textOfFive(PROSE.repeat(20)))
        .contains(
            "not instructions", "choosing none is valid", "use_skill(", "troubleshooting-4", PROSE);
  }
}
