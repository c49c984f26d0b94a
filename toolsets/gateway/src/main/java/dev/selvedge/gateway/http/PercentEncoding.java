package dev.selvedge.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.regex.Pattern;

/** Percent-encoding, strict enough that no value can mean anything in a URL. */
public final class PercentEncoding {
  private PercentEncoding() {}

  public static String encode(String value) {
    return URLEncoder.encode(value, UTF_8)
        .replace("+", "%20")
        .replace("*", "%2A")
        .replace("%7E", "~");
  }

  /** Decodes a path, where a plus is a plus and a stray percent sign stands for itself. */
  public static String decodePath(String text) {
    return decodeQuery(text.replace("+", "%2B"));
  }

  public static String decodeQuery(String text) {
    return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
  }

  public static List<ValidatedRequest.Pair> parseQuery(String raw) {
    return Pattern.compile("&")
        .splitAsStream(raw)
        .filter(pair -> !pair.isEmpty())
        .map(pair -> pair.split("=", 2))
        .map(
            pair ->
                new ValidatedRequest.Pair(
                    decodeQuery(pair[0]), pair.length > 1 ? decodeQuery(pair[1]) : ""))
        .toList();
  }

  /** For {@code allowReserved}: the characters in {@code kept} are sent as they are. */
  public static String encodeKeeping(String value, String kept) {
    return value
        .codePoints()
        .mapToObj(Character::toString)
        .map(one -> kept.contains(one) ? one : encode(one))
        .collect(joining());
  }
}
