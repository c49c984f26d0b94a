package dev.selvedge.search.encoder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.selvedge.testkit.Property;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class VectorTest {
  private static Vector any(Random random, int dimensions) {
    float[] values = new float[dimensions];
    for (int i = 0; i < dimensions; i++) {
      values[i] = (float) random.nextGaussian();
    }
    return Vector.of(values);
  }

  @Test
  void aVectorHasLengthOneAndSurvivesBeingStoredAsBytes() {
    Property.check(
        200,
        random -> {
          Vector vector = any(random, 8 + random.nextInt(400));
          assertThat(vector.cosine(vector)).isCloseTo(1, within(1e-4f));
          assertThat(Vector.read(vector.bytes()).cosine(vector)).isGreaterThan(0.999f);
        });
  }

  @Test
  void whatHasNoDirectionIsNearNothing() {
    Vector other = Vector.of(new float[] {1, 1});
    for (float value : new float[] {0, Float.NaN, Float.POSITIVE_INFINITY}) {
      assertThat(Vector.of(new float[] {value, 0}).cosine(other)).isZero();
    }
  }

  @Test
  void centringSpreadsOutAnEncoderThatFindsAllTextsAlike() {
    Vector common = any(new Random(1), 128);
    Encoder narrow =
        new Encoder() {
          @Override
          public String id() {
            return "narrow";
          }

          @Override
          public Vector encodeQuery(String text) {
            return common.plus(
                any(new Random(text.substring(text.indexOf(':') + 1).hashCode()), 128), 0.3f);
          }

          @Override
          public List<Vector> encodeDocuments(List<String> texts) {
            return texts.stream().map(this::encodeQuery).toList();
          }
        };
    assertThat(narrow.encodeQuery("wool").cosine(narrow.encodeQuery("taxes"))).isGreaterThan(0.85f);

    Encoder centred = new CentredEncoder(narrow, "query:", "passage:");
    List<Vector> documents = centred.encodeDocuments(List.of("wool", "taxes"));
    assertThat(centred.encodeQuery("wool").cosine(documents.getFirst())).isGreaterThan(0.99f);
    assertThat(centred.encodeQuery("wool").cosine(documents.getLast())).isLessThan(0.4f);
  }
}
