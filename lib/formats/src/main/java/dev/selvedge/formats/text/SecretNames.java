package dev.selvedge.formats.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Tells from the name of a variable, field, header or flag whether its value is a secret. */
public final class SecretNames {
  /** How much a name says. */
  public enum Sign {
    NONE,
    /** Such as {@code session} or {@code signature}: secret if the value looks generated. */
    WEAK,
    /** Such as {@code STRIPE_KEY}: secret in a file of settings, and otherwise as {@link #WEAK}. */
    KEY,
    /** Such as {@code DB_PASS}: secret whatever the value. */
    STRONG
  }

  private static final int MAX_LENGTH = 100;

  /** These count at the end of a longer word too, as in {@code PGPASSWORD}. */
  private static final List<String> ENDINGS =
      List.of(
          "password",
          "passwd",
          "passphrase",
          "passcode",
          "passwort",
          "secret",
          "token",
          "credential",
          "apikey",
          "accesskey",
          "secretkey",
          "privatekey",
          "privkey",
          "authkey",
          "masterkey",
          "appkey",
          "dbpass",
          "dbpwd",
          "sshpass",
          "storepass",
          "keypass",
          "requirepass",
          "masterauth",
          "bindpw",
          "rootpw");

  private static final Set<String> WORDS =
      words("pass pwd pw psk pepper mnemonic authorization cookie otp totp");
  private static final Set<String> HINTS =
      words("auth salt sig signature hmac session sessionid sid pat jwt bearer creds seed pin");

  /** Words after the telling one, as in {@code SECRET_KEY_BASE} and {@code TOKEN_PROD}. */
  private static final Set<String> SUFFIXES =
      words(
          "base value val data hash pem hex b64 base64 encoded raw text plain plaintext string str"
              + " header confirmation confirm old new current prod production staging stage dev"
              + " development test live local primary secondary v");

  private static final Set<String> SECRET_KEYS =
      words(
          "api auth access secret private priv privacy client account license licence preshared"
              + " shared signing encryption encrypt decryption master session md5 subscription app"
              + " application admin service role consumer deploy hmac jwt aes webhook recovery"
              + " ssh");

  private static final Set<String> PLAIN_KEYS =
      words(
          "public pub publishable primary foreign sort partition range hash unique cache"
              + " idempotency object row map group meta ctrl alt shift hot short project issue"
              + " translation i18n index lookup routing s3 site");

  /** Tokens that page a list, count text or are parsed. */
  private static final Set<String> PLAIN_TOKENS =
      words(
          "next prev previous page pagination continuation sync cursor max total prompt completion"
              + " input output per first last start end eos bos pad unk sep cls mask stop cancel"
              + " cancellation design color idempotency");

  private static final Set<String> PLAIN_PASSES =
      words(
          "first second third final single multi render compiler forward backward by must should"
              + " will all tests test proxy fastcgi uwsgi grpc high low band shader no not can did"
              + " to of");

  private static final Set<String> QUESTIONS =
      words("is has use show hide ask need needs allow enable should no without num");

  private static final String[] STEMS =
      "key pass pw token secret cred auth psk pepper mnemonic cookie otp phrase salt sig hmac session sid pat jwt bearer seed pin"
          .split(" ", -1);

  private SecretNames() {}

  /** Whether the value is a secret whatever it looks like. */
  public static boolean isSecret(String name) {
    return signOf(name) == Sign.STRONG;
  }

  public static Sign signOf(String name) {
    if (name.length() > MAX_LENGTH || name.equals("PWD") || name.equals("OLDPWD")) {
      return Sign.NONE;
    }
    if (!mayTell(name.toLowerCase(Locale.ROOT))) {
      return Sign.NONE;
    }
    List<String> words = split(name);
    while (words.size() > 1 && SUFFIXES.contains(words.getLast())) {
      words.removeLast();
    }
    if (words.isEmpty() || (words.size() > 1 && QUESTIONS.contains(words.getFirst()))) {
      return Sign.NONE;
    }
    String last = words.getLast();
    String before = words.size() > 1 ? words.get(words.size() - 2) : "";
    if (last.equals("key") || last.equals("keys")) {
      if (SECRET_KEYS.contains(before)) {
        return Sign.STRONG;
      }
      return PLAIN_KEYS.contains(before) || before.isEmpty() ? Sign.NONE : Sign.KEY;
    }
    if (last.equals("tokens")) {
      return SECRET_KEYS.contains(before) ? Sign.STRONG : Sign.NONE;
    }
    if (last.endsWith("token")
        && (PLAIN_TOKENS.contains(before)
            || PLAIN_TOKENS.contains(last.substring(0, last.length() - 5)))) {
      return Sign.NONE;
    }
    if (last.equals("pass") && PLAIN_PASSES.contains(before)) {
      return Sign.NONE;
    }
    String singular = last.endsWith("s") ? last.substring(0, last.length() - 1) : last;
    for (String ending : ENDINGS) {
      if (last.endsWith(ending) || singular.endsWith(ending)) {
        return Sign.STRONG;
      }
    }
    if (WORDS.contains(last)
        || (last.equals("phrase") && (before.equals("seed") || before.equals("pass")))) {
      return Sign.STRONG;
    }
    if (!before.isEmpty() && (last.equals("salt") || last.equals("pat"))) {
      return Sign.KEY;
    }
    return HINTS.contains(last) ? Sign.WEAK : Sign.NONE;
  }

  /**
   * The lower-case words of {@code snake_case} or {@code camelCase}, less numbers at their ends.
   */
  private static List<String> split(String name) {
    List<String> words = new ArrayList<>();
    int start = 0;
    for (int i = 0; i <= name.length(); i++) {
      boolean gap = i == name.length() || !Character.isLetterOrDigit(name.charAt(i));
      if (gap || (i > start && Character.isUpperCase(name.charAt(i)) && startsWord(name, i))) {
        int end = i;
        while (end > start && Character.isDigit(name.charAt(end - 1))) {
          end--;
        }
        String whole = name.substring(start, i).toLowerCase(Locale.ROOT);
        if (SUFFIXES.contains(whole) || SECRET_KEYS.contains(whole) || PLAIN_KEYS.contains(whole)) {
          words.add(whole);
        } else if (end > start) {
          words.add(name.substring(start, end).toLowerCase(Locale.ROOT));
        }
        start = gap ? i + 1 : i;
      }
    }
    return words;
  }

  private static boolean startsWord(String name, int at) {
    return !Character.isUpperCase(name.charAt(at - 1))
        || (at + 1 < name.length() && Character.isLowerCase(name.charAt(at + 1)));
  }

  private static Set<String> words(String list) {
    return Set.of(list.split(" ", -1));
  }

  /** Most names are turned away here, before they are taken apart. */
  private static boolean mayTell(String lowerCase) {
    for (String stem : STEMS) {
      if (lowerCase.contains(stem)) {
        return true;
      }
    }
    return false;
  }
}
