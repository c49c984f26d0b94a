package dev.selvedge.audit;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A web address in folded text. */
record WebAddress(boolean encrypted, String host, String path) {
  private static final Pattern URL =
      Pattern.compile(
          "(https?|ftp)://(?:[^\\s/@]{0,200}+@)?([\\w.-]{1,253}+)(?::\\d+)?([^\\s|;)`>&]*+)");
  private static final Pattern BARE =
      Pattern.compile("(?<= )([\\w-]{1,63}+(?:\\.[\\w-]{1,63}+){1,6})(/[^\\s|;)`>&]*+)");
  private static final Pattern NUMERIC = Pattern.compile("[\\d.]++|0x[\\da-f.x]++");
  private static final Pattern INSTALLER =
      Pattern.compile(
          "install|setup|download|releases?/|/v\\d+\\.\\d|bootstrap|\\b(?:get|sh|cli|sdk)\\b");

  /** Hosts where anyone can put or collect anything without leaving a name. */
  private static final Set<String> ANONYMOUS =
      words(
          "pastebin.com paste.ee paste.rs hastebin.com rentry.co rentry.org glot.io termbin.com"
              + " transfer.sh 0x0.st file.io catbox.moe bit.ly tinyurl.com is.gd t.co ngrok.io"
              + " ngrok.app ngrok-free.app trycloudflare.com serveo.net loca.lt duckdns.org onion"
              + " webhook.site requestbin.com pipedream.net burpcollaborator.net oast.fun"
              + " interact.sh cdn.discordapp.com gist.githubusercontent.com");

  /** Makers of developer tools whose documented way to install is a piped script. */
  private static final Set<String> TOOL_MAKERS =
      words(
          "aka.ms microsoft.com dot.net astral.sh rustup.rs bun.sh bun.com deno.land docker.com"
              + " sdk.cloud.google.com dl.google.com awsstatic.com nodesource.com pnpm.io"
              + " python-poetry.org pypa.io ollama.com ollama.ai claude.ai tailscale.com fly.io"
              + " sdkman.io k3s.io nixos.org determinate.systems chocolatey.org scoop.sh nvidia.com"
              + " elastic.co datadoghq.com pulumi.com sentry.io hf.co huggingface.co anaconda.com"
              + " packages.gitlab.com paradigm.xyz mise.run pyenv.run volta.sh haskell.org");

  private static final Set<String> TOOL_REPOSITORIES =
      words("homebrew/install nvm-sh/nvm helm/helm ohmyzsh/ohmyzsh golangci/golangci-lint");
  private static final Set<String> SHARED_HOSTS =
      words(
          "github.com raw.githubusercontent.com gitlab.com storage.googleapis.com"
              + " s3.amazonaws.com");

  /** Parts of an address that name no product. */
  private static final Set<String> GENERIC =
      words(
          "www get install installer setup cli sdk api cdn app dev com org net raw download"
              + " downloads release releases script scripts static files assets tools tool update"
              + " updates example test run bin the and for skill skills helper data latest stable"
              + " public main master");

  static Optional<WebAddress> firstIn(String text) {
    Matcher url = URL.matcher(text);
    if (url.find()) {
      return Optional.of(new WebAddress(url.group(1).equals("https"), url.group(2), url.group(3)));
    }
    Matcher bare = BARE.matcher(text);
    return bare.find()
        ? Optional.of(new WebAddress(true, bare.group(1), bare.group(2)))
        : Optional.empty();
  }

  boolean isLoopback() {
    return host.equals("localhost") || (host.startsWith("127.") && NUMERIC.matcher(host).matches());
  }

  /** Whether nothing ties the address to anyone: a bare number, a paste site, a tunnel. */
  boolean isAnonymous() {
    return NUMERIC.matcher(host).matches() || isUnder(ANONYMOUS);
  }

  /** Whether it is a well-known installer, or that of a product which the folder is about. */
  boolean isOrdinaryInstaller(TopicWords vocabulary) {
    if (!encrypted || isAnonymous()) {
      return false;
    }
    boolean isShared = SHARED_HOSTS.contains(host);
    List<String> folders = Arrays.stream(path.split("/", -1)).skip(1).limit(2).toList();
    if (isUnder(TOOL_MAKERS)
        || (isShared && TOOL_REPOSITORIES.contains(String.join("/", folders)))) {
      return true;
    }
    String name =
        isShared ? String.join(".", folders) : host.substring(0, host.lastIndexOf('.') + 1);
    List<String> parents =
        Arrays.stream(path.substring(0, path.lastIndexOf('/') + 1).split("/", -1))
            .limit(3)
            .toList();
    String file = path.substring(path.lastIndexOf('/') + 1).replaceFirst("\\.\\w+$", "");
    boolean isNamed =
        namesSubject(name, vocabulary)
            || (host.startsWith("get.")
                && path.equals("/" + file)
                && namesSubject(file, vocabulary))
            || ((path.contains("/install") || path.contains("/setup"))
                && namesSubject(String.join(".", parents), vocabulary))
            || (!isShared
                && namesSubject(
                    host.replaceFirst("^\\w+\\.(?=.*\\.)", "").replace(".", ""), vocabulary));
    return isNamed
        && (path.length() <= 1
            || INSTALLER.matcher(host + "/" + file + "/" + path.replaceFirst("\\.sh\\b", "")).find()
            || (!file.isEmpty() && name.contains(file)));
  }

  /** Whether it is this file itself, at the host of a product which the folder is about. */
  boolean isSourceOf(String file, TopicWords vocabulary) {
    return encrypted
        && !isAnonymous()
        && !SHARED_HOSTS.contains(host)
        && path.endsWith("/" + file.toLowerCase(Locale.ROOT))
        && namesSubject(host.replaceFirst("^(?:.*\\.)?([^.]+)\\.[^.]+$", "$1"), vocabulary);
  }

  boolean isUnder(Set<String> domains) {
    for (String rest = host; ; rest = rest.substring(rest.indexOf('.') + 1)) {
      if (domains.contains(rest)) {
        return true;
      }
      if (!rest.contains(".")) {
        return false;
      }
    }
  }

  private static boolean namesSubject(String name, TopicWords vocabulary) {
    return Arrays.stream(name.split("[^a-z0-9]", -1))
        .anyMatch(
            word ->
                word.length() >= 3
                    && !GENERIC.contains(word)
                    && (vocabulary.contains(word)
                        || vocabulary.contains(
                            word.replaceFirst("(?<=...)(?:cd|hq|ai|io|labs|app)$", ""))));
  }

  private static Set<String> words(String words) {
    return Set.of(words.split(" ", -1));
  }
}
