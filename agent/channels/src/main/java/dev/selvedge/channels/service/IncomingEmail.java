package dev.selvedge.channels.service;

import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import jakarta.mail.Address;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Multipart;
import jakarta.mail.Part;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;

/** What an e-mail says, and whether it is from a person whose address can be believed. */
final class IncomingEmail {
  private static final int MAX_PART_BYTES = 1 << 20;
  private static final int MAX_DEPTH = 8;
  private static final Pattern QUOTE_LEAD =
      Pattern.compile("On .{1,300}wrote:|-{2,} ?Original Message ?-{2,}|-- ");

  private IncomingEmail() {}

  /** Empty for mail that is automatic, unproven or broken. Throws only if the connection fails. */
  static Optional<Channel.Incoming> read(
      Message mail, String id, String self, Optional<String> verifier) throws MessagingException {
    try {
      Address[] from = mail.getFrom();
      if (from == null
          || from.length != 1
          || !(from[0] instanceof InternetAddress person)
          || isAutomatic(mail)) {
        return Optional.empty();
      }
      String sender = person.getAddress().toLowerCase(Locale.ROOT);
      String results = header(mail, "Authentication-Results");
      if (sender.equalsIgnoreCase(self)
          || (verifier.isPresent()
              && !(isFrom(results, verifier.get()) && vouchesFor(results, sender)))) {
        return Optional.empty();
      }
      String subject =
          ControlCodes.oneLine(Objects.requireNonNullElse(mail.getSubject(), "")).strip();
      String body = withoutQuotes(text(mail, 0).orElse(""));
      String messageId = header(mail, "Message-ID");
      boolean isReply = !header(mail, "In-Reply-To").isEmpty();
      return Optional.of(
          new Channel.Incoming(
              messageId.isEmpty() ? id : messageId,
              sender,
              sender,
              Objects.requireNonNullElse(person.getPersonal(), sender),
              isReply || subject.isEmpty() || body.matches("[/!]\\w+")
                  ? body
                  : subject + "\n\n" + body,
              Channel.Reach.DIRECT,
              messageId + "\n" + subject));
    } catch (MessagingException | IOException e) {
      if (!mail.getFolder().isOpen()) {
        throw new MessagingException("the connection was lost", e);
      }
      return Optional.empty();
    }
  }

  private static boolean isAutomatic(Message mail) throws MessagingException {
    return !header(mail, "Auto-Submitted").matches("(?i)|no")
        || header(mail, "Precedence").matches("(?i)bulk|list|junk|auto_reply")
        || !header(mail, "List-Id").isEmpty()
        || header(mail, "Return-Path").equals("<>");
  }

  /**
   * Whether an Authentication-Results header has a DMARC pass for the sender's domain. Quoted text
   * and comments are dropped first, since a sender chooses some of what stands in them.
   */
  static boolean vouchesFor(String results, String sender) {
    StringBuilder plain = new StringBuilder();
    boolean quoted = false;
    int depth = 0;
    for (int i = 0; i < results.length(); i++) {
      char c = results.charAt(i);
      if (c == '\\') {
        i++;
      } else if (c == '"' && depth == 0) {
        quoted = !quoted;
      } else if (!quoted && (c == '(' || c == ')')) {
        depth = Math.max(0, depth + (c == '(' ? 1 : -1));
      } else if (!quoted && depth == 0) {
        plain.append(Character.toLowerCase(c));
      }
    }
    String domain = "header.from=" + sender.substring(sender.lastIndexOf('@') + 1);
    List<List<String>> verdicts =
        Stream.of(plain.toString().split(";", -1))
            .map(clause -> List.of(clause.strip().split("\\s+", -1)))
            .filter(words -> words.getFirst().startsWith("dmarc="))
            .toList();
    return verdicts.size() == 1
        && verdicts.getFirst().getFirst().equals("dmarc=pass")
        && verdicts.getFirst().contains(domain);
  }

  /** A server removes any such header in its own name that came with the mail (RFC 8601). */
  private static boolean isFrom(String results, String verifier) {
    String first = results.split("[;\\s(]", 2)[0].toLowerCase(Locale.ROOT);
    // Microsoft's servers give no name, and begin with the first result.
    String name = first.contains("=") ? "none" : first;
    String wanted = verifier.toLowerCase(Locale.ROOT);
    return name.equals(wanted) || name.endsWith("." + wanted);
  }

  /** The topmost, which the receiving server wrote last. */
  private static String header(Message mail, String name) throws MessagingException {
    String[] values = mail.getHeader(name);
    return values == null || values.length == 0 ? "" : values[0].replaceAll("\\s+", " ").strip();
  }

  private static Optional<String> text(Part part, int depth)
      throws MessagingException, IOException {
    if (depth > MAX_DEPTH || Part.ATTACHMENT.equalsIgnoreCase(part.getDisposition())) {
      return Optional.empty();
    }
    if (part.isMimeType("multipart/*") && part.getContent() instanceof Multipart parts) {
      for (int i = 0; i < parts.getCount(); i++) {
        Optional<String> found =
            text(parts.getBodyPart(i), depth + 1).filter(text -> !text.isBlank());
        if (found.isPresent()) {
          return found;
        }
      }
    } else if (part.isMimeType("text/*")
        && part.getSize() <= MAX_PART_BYTES
        && part.getContent() instanceof String text) {
      return Optional.of(part.isMimeType("text/html") ? withoutMarkup(text) : text);
    }
    return Optional.empty();
  }

  private static String withoutMarkup(String html) {
    Document page = Jsoup.parse(html);
    page.select("blockquote").remove();
    page.select("p, div, li, tr").append("\n");
    return page.body().wholeText();
  }

  /** The conversation already holds what a reply quotes. */
  private static String withoutQuotes(String text) {
    return text.lines()
        .takeWhile(line -> !QUOTE_LEAD.matcher(line).matches())
        .filter(line -> !line.startsWith(">"))
        .collect(Collectors.joining("\n"))
        .strip();
  }

  /** Makes the mail a reply where {@code thread} came from {@link #read}. */
  static void placeInThread(MimeMessage mail, String thread, String text)
      throws MessagingException {
    String[] parent = thread.split("\n", 2);
    if (parent.length < 2) {
      mail.setSubject(
          Texts.shorten(ControlCodes.oneLine(text.lines().findFirst().orElse("")), 70), "UTF-8");
      return;
    }
    mail.setSubject(parent[1].matches("(?i)re:.*") ? parent[1] : "Re: " + parent[1], "UTF-8");
    if (!parent[0].isEmpty()) {
      mail.setHeader("In-Reply-To", parent[0]);
      mail.setHeader("References", parent[0]);
    }
  }
}
