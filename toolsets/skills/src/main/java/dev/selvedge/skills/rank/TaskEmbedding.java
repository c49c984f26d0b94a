package dev.selvedge.skills.rank;

import dev.selvedge.search.encoder.EncoderFailure;
import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.index.Query;
import dev.selvedge.skills.index.ChosenEncoder;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** The vector of a task by the encoder that the settings name, made on another thread. */
final class TaskEmbedding {
  private final CompletableFuture<Vector> vector;

  TaskEmbedding(ChosenEncoder encoder, Task task) {
    this.vector =
        CompletableFuture.supplyAsync(
            () -> Query.encode(encoder::encodeQuery, task.texts()), Thread::startVirtualThread);
  }

  /** Waits for the vector. Empty if the encoder failed. */
  Optional<Vector> await() {
    return failure().isPresent() ? Optional.empty() : Optional.of(vector.join());
  }

  /** Waits, and says why there is no vector. */
  Optional<String> failure() {
    try {
      vector.join();
      return Optional.empty();
    } catch (CompletionException e) {
      return Optional.of(
          e.getCause() instanceof EncoderFailure failure
              ? failure.getMessage()
              : "The encoder failed: " + e.getCause() + ".");
    }
  }
}
