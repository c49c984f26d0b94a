package dev.selvedge.html;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HtmlTest {
  @Test
  void noTextBecomesMarkup() {
    Property.check(
        500,
        random -> {
          String text = Property.awkwardText(random, 40);
          assertThat(Html.tag("p", text).with("title", text).toString())
              .matches("<p title=\"[^<>\"]*\">[^<>\"]*</p>")
              .doesNotContain("\u202e");
        });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "javascript:alert(1)",
        " JavaScript:x",
        "java\nscript:x",
        "data:text/html,x",
        "//other.example",
        "/\\other.example",
        "/\t/other.example"
      })
  void anAddressThatRunsOrMisleadsIsDropped(String address) {
    assertThat(Ui.link(address, "x")).hasToString("<a>x</a>");
  }

  @Test
  void childrenAreOpenedInOrder() {
    assertThat(
            Html.tag(
                "p.a.b",
                "1",
                null,
                List.of(Html.tag("br"), Optional.of(2)),
                Ui.link("/x?y=" + Html.encode("a &b"))))
        .hasToString("<p class=\"a b\">1<br>2<a href=\"/x?y=a%20%26b\"></a></p>");
  }
}
