package dev.selvedge.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.io.process.Git;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** One file of a commit, as {@code git ls-tree} lists it. */
public record GitTreeEntry(String mode, String id, long size, String path) {
  /** The mode of a submodule, whose id is that of a commit. */
  public static final String SUBMODULE = "160000";

  public static List<GitTreeEntry> list(Git git, Path repository, String commit) {
    return Git.names(git.run("-C", repository.toString(), "ls-tree", "-r", "-l", "-z", commit))
        .stream()
        .map(GitTreeEntry::parse)
        .toList();
  }

  private static GitTreeEntry parse(String line) {
    int tab = line.indexOf('\t');
    String[] fields = line.substring(0, tab).split(" +", -1);
    return new GitTreeEntry(
        fields[0],
        fields[2],
        Character.isDigit(fields[3].charAt(0)) ? Long.parseLong(fields[3]) : 0,
        line.substring(tab + 1));
  }

  /** Whether git would give these bytes this file's id. */
  public boolean holds(byte[] bytes) {
    try {
      MessageDigest digest = MessageDigest.getInstance(id.length() == 40 ? "SHA-1" : "SHA-256");
      digest.update(("blob " + bytes.length + "\0").getBytes(UTF_8));
      return HexFormat.of().formatHex(digest.digest(bytes)).equals(id);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java platform has both", e);
    }
  }
}
