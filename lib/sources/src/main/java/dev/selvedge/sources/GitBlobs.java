package dev.selvedge.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.io.process.Git;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;

/** One {@code git cat-file --batch} process, which serves every file of a repository. */
record GitBlobs(Process process) implements AutoCloseable {
  GitBlobs(Git git, Path repository) throws IOException {
    this(git.start("-C", repository.toString(), "cat-file", "--batch"));
  }

  synchronized byte[] read(GitTreeEntry file) throws IOException {
    process.getOutputStream().write((file.id() + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
    InputStream reply = process.getInputStream();
    byte[] header = (file.id() + " blob " + file.size() + "\n").getBytes(UTF_8);
    // The word after the id is checked first: after "missing", no more bytes would ever come.
    int start = file.id().length() + " blob".length();
    if (!Arrays.equals(reply.readNBytes(start), Arrays.copyOf(header, start))) {
      close();
      throw new IOException("git lacks the object " + file.id());
    }
    reply.skipNBytes((long) header.length - start);
    byte[] bytes = reply.readNBytes(Math.toIntExact(file.size()));
    reply.skipNBytes(1);
    return bytes;
  }

  @Override
  public void close() {
    process.destroy();
  }
}
