package dev.selvedge.workspace;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a desk of its own. */
abstract class AtDesk {
  Desk desk;

  @BeforeEach
  void sitDown(@TempDir Path folder) throws IOException {
    desk = new Desk(folder);
  }

  @AfterEach
  void leave() {
    desk.close();
  }
}
