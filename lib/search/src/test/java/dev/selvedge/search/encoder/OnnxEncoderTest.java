package dev.selvedge.search.encoder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OnnxEncoderTest {
  @TempDir static Path cache;

  @Test
  void textsOfLikeMeaningAreClose() {
    Encoder encoder = OnnxEncoder.builtIn(cache);
    Vector query = encoder.encodeQuery("fix my broken car");

    assertThat(query.cosine(encoder.encodeQuery("automobile engine repair")))
        .isGreaterThan(query.cosine(encoder.encodeQuery("chocolate cake recipe")) + 0.2f);
    assertThat(System.getProperty("ai.djl.offline")).isEqualTo("true");
  }

  @Test
  void aVectorDependsOnItsOwnTextAlone() {
    Encoder encoder = OnnxEncoder.builtIn(cache);

    Vector alone = encoder.encodeDocuments(List.of("Fills in forms")).get(0);
    Vector inCompany = encoder.encodeDocuments(List.of("Bakes bread", "Fills in forms")).get(1);

    assertThat(inCompany.bytes()).isEqualTo(alone.bytes());
    assertThat(Vector.read(alone.bytes()).cosine(alone)).isGreaterThan(0.999f);
  }

  @Test
  void anyTextHasAVector() {
    Encoder encoder = OnnxEncoder.builtIn(cache);
    Property.check(
        30,
        random -> {
          Vector vector = encoder.encodeQuery(Property.awkwardText(random, 60) + (char) 0xD83D);
          assertThat(vector.cosine(vector)).isCloseTo(1, within(0.001f));
        });
    assertThat(encoder.encodeQuery("").dimensions()).isEqualTo(384);
    assertThat(encoder.encodeQuery("word ".repeat(50_000)).dimensions()).isEqualTo(384);
  }

  @Test
  void aFileThatIsNoModelFailsWithASentence(@TempDir Path folder) throws IOException {
    Path junk = Files.writeString(folder.resolve("model.onnx"), "not a model");

    assertThatThrownBy(() -> OnnxEncoder.fromFiles("junk", junk, junk, cache))
        .isInstanceOf(EncoderFailure.class)
        .hasMessageStartingWith("The encoder could not load");
  }
}
