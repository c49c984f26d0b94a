package dev.selvedge.mcp.methods;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Property;
import java.net.URLEncoder;
import org.junit.jupiter.api.Test;

class UriTemplateTest {
  @Test
  void anEncodedValueComesBackAsItWas() {
    Property.check(
        300,
        random -> {
          String name = "n" + Property.awkwardText(random, 20);
          String encoded = URLEncoder.encode(name, UTF_8).replace("+", "%20");
          assertThat(
                  UriTemplate.match(
                      "a://{name}/x.y/{+rest}", "a://" + encoded + "/x.y/p/" + encoded))
              .contains(Json.object().put("name", name).put("rest", "p/" + name));
        });
  }

  @Test
  void otherUrisDoNotMatch() {
    assertThat(UriTemplate.match("a://{name}/x.y", "a://b/c/x.y")).isEmpty();
    assertThat(UriTemplate.match("a://{name}/x.y", "a://b/xzy")).isEmpty();
    assertThat(UriTemplate.match("a://{name}", "a://%zz")).isEmpty();
    assertThat(UriTemplate.match("a://{name}", "a://" + "b".repeat(UriTemplate.MAX_URI))).isEmpty();
  }
}
