package dev.selvedge.search.encoder;

import dev.selvedge.api.Lazy;
import java.util.List;

/**
 * Adapts a user's encoder: adds the prefixes that it was trained with, and measures its vectors
 * from their common centre. Many models put all texts in a narrow cone, where every cosine is near
 * 0.8 and the signs of the dimensions tell texts apart poorly.
 */
public final class CentredEncoder implements Encoder {
  private static final List<String> UNRELATED_TOPICS =
      List.of(
          """
          Repair a leaking kitchen tap
          Quarterly revenue and profit forecast
          Train a neural network on images
          The history of medieval trade routes
          Write unit tests for a parser
          Symptoms and treatment of asthma
          Compose music for a string quartet
          Configure a firewall and a router
          Negotiate the terms of a lease
          Plan an advertising campaign
          Measure the orbit of a comet
          Bake sourdough bread at home
          Design the screens of a mobile app
          Coach a youth football team
          Back up and restore a database
          Edit the chapters of a novel
          garden
          invoice
          compiler
          journey\
          """
              .split("\n", -1));

  private final Encoder encoder;
  private final String queryPrefix;
  private final String documentPrefix;
  private final Lazy<float[]> centre;

  public CentredEncoder(Encoder encoder, String queryPrefix, String documentPrefix) {
    this.encoder = encoder;
    this.queryPrefix = queryPrefix;
    this.documentPrefix = documentPrefix;
    this.centre = new Lazy<>(() -> Vector.mean(uncentred(UNRELATED_TOPICS)));
  }

  @Override
  public String id() {
    return encoder.id();
  }

  @Override
  public Vector encodeQuery(String text) {
    return centred(encoder.encodeQuery(queryPrefix + text));
  }

  @Override
  public List<Vector> encodeDocuments(List<String> texts) {
    return uncentred(texts).stream().map(this::centred).toList();
  }

  private List<Vector> uncentred(List<String> texts) {
    return encoder.encodeDocuments(texts.stream().map(text -> documentPrefix + text).toList());
  }

  private Vector centred(Vector vector) {
    if (vector.dimensions() != centre.get().length) {
      throw new EncoderFailure("The encoder gave vectors of different lengths.", null);
    }
    return vector.from(centre.get());
  }

  @Override
  public void close() {
    encoder.close();
  }
}
