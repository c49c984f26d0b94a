package dev.selvedge.cli;

import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.testkit.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;

/** A page of the manual: its commands, its sample files, its links and its anchors. */
record ManualPage(Path file, List<Node> nodes) {
  private static final Pattern COMMAND =
      Pattern.compile(
          "(?:^|&& |\\| |=\\S+ )(?:\\S*/)?selvedge ((?:'[^']*'|\"[^\"]*\"|[^#&|'\"])+)");

  /** A command as shown, less the program's name; {@code output} is the file after a {@code >}. */
  record Shown(List<String> words, String output, String line) {}

  static List<ManualPage> all() throws IOException {
    try (Stream<Path> top = Files.list(Checkout.root());
        Stream<Path> docs = Files.walk(Checkout.root().resolve("docs"))) {
      return Stream.concat(top, docs)
          .filter(file -> file.toString().endsWith(".md"))
          .sorted()
          .map(ManualPage::read)
          .toList();
    }
  }

  static ManualPage read(Path file) {
    try {
      Node root = Parser.builder().build().parse(Files.readString(file));
      return new ManualPage(file, below(root).toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Stream<Node> below(Node parent) {
    return Stream.iterate(parent.getFirstChild(), node -> node != null, Node::getNext)
        .flatMap(node -> Stream.concat(Stream.of(node), below(node)));
  }

  private <T> Stream<T> each(Class<T> kind) {
    return nodes.stream().filter(kind::isInstance).map(kind::cast);
  }

  Stream<String> blocks(String... languages) {
    return each(FencedCodeBlock.class)
        .filter(block -> Set.of(languages).contains(block.getInfo()))
        .map(FencedCodeBlock::getLiteral);
  }

  List<Shown> commands() {
    List<Shown> commands = new ArrayList<>();
    for (String line :
        blocks("sh", "").flatMap(text -> text.replace("\\\n", "").lines()).toList()) {
      for (Matcher found = COMMAND.matcher(line); found.find(); ) {
        List<String> words = ShellQuoting.split(found.group(1));
        commands.add(
            new Shown(
                words.stream().takeWhile(word -> !word.matches("<|>>?")).toList(),
                words.contains(">") ? words.get(words.indexOf(">") + 1) : "",
                line));
      }
    }
    return commands;
  }

  /** The commands that are named in sentences and tables, which may leave arguments out. */
  List<List<String>> mentions() {
    return each(Code.class)
        .map(Code::getLiteral)
        .filter(code -> code.matches("(\\./)?selvedge .*"))
        .map(code -> ShellQuoting.split(code.substring(code.indexOf(' '))))
        .toList();
  }

  List<String> links() {
    return Stream.concat(
            each(Link.class).map(Link::getDestination),
            each(Image.class).map(Image::getDestination))
        .toList();
  }

  /** As GitHub makes them. */
  List<String> anchors() {
    return each(Heading.class)
        .map(
            heading ->
                String.join("", below(heading).map(ManualPage::textOf).toList())
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\p{L}\\p{N} _-]", "")
                    .replace(' ', '-'))
        .toList();
  }

  private static String textOf(Node node) {
    return switch (node) {
      case Text text -> text.getLiteral();
      case Code code -> code.getLiteral();
      default -> "";
    };
  }

  @Override
  public String toString() {
    return Checkout.root().relativize(file).toString();
  }
}
