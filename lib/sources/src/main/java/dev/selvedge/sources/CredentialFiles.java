package dev.selvedge.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.formats.text.CredentialRedactor;
import java.util.regex.Pattern;

/** Knows the files that exist to hold credentials, which are never part of a skill. */
public final class CredentialFiles {
  public static final String REASON =
      "It is a credentials file, so it is not stored or served. If it is only a sample, add"
          + " .example to its name.";

  private static final int MAX_BYTES = 1 << 20;
  private static final Pattern SAMPLE =
      Pattern.compile(
          "(?i)(?:^|[._-])(?:examples?|samples?|template|tmpl|tpl|dist|defaults|schema)(?:[._-]|$)");
  private static final Pattern BY_NAME =
      Pattern.compile(
          "(?i)\\.env(?:[._~"
              + " -].*)?|.+\\.env~?|\\.dev\\.vars|[._]netrc|\\.git-credentials|\\.pgpass|\\.htpasswd"
              + "|\\.vault-token|\\.s3cfg|\\.secrets|id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|master\\.key"
              + "|.+\\.(?:p12|pfx|jks|keystore|kdbx|ppk|tfstate|tfstate\\.backup)|token\\.pickle");
  private static final Pattern BY_PATH =
      Pattern.compile(
          "(?i)(?:^|/)\\.(?:ssh/(?!config$|known_hosts|.*\\.pub$)|gnupg/|aws/credentials$|kube/config$|docker/config\\.json$)");

  /** These names are also given to files that only describe credentials, so the content decides. */
  private static final Pattern IF_IT_HOLDS_ONE =
      Pattern.compile(
          "(?i)\\.(?:envrc|npmrc|yarnrc(?:\\.yml)?|pypirc|my\\.cnf|boto|dockercfg)|kubeconfig|id_[\\w-]+|.+\\.(?:pem|key|tfvars)"
              + "|env(?:[._-].*)?|(?:.*[._-])?(?:config|conf|(?:app)?settings|local|mcp|database|db)(?:[._-].*)?\\.(?:json|ya?ml|toml|ini|cfg|conf|properties)"
              + "|(?:.*[._-])?(?:credentials?|creds|secrets?|tokens?|auth|cookies|(?:api|access)?[_-]?keys?|client_secret.*|service[_-]?account.*)"
              + "(?:\\.(?:json|ya?ml|toml|ini|txt|cfg|conf|properties|csv))?");

  private static final Pattern PRIVATE_KEY =
      Pattern.compile(
          "-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----(?:\\s|\\\\n)++[A-Za-z0-9+/]{40}");

  private CredentialFiles() {}

  public static boolean isOne(String path, byte[] bytes) {
    String name = RelativePaths.lastPart(path);
    if (SAMPLE.matcher(name).find() || name.matches("(?i).*\\.(?:md|[mc]?[jt]s|py)")) {
      return false;
    }
    if (BY_NAME.matcher(name).matches() || BY_PATH.matcher(path).find()) {
      return true;
    }
    boolean isNamedSo = IF_IT_HOLDS_ONE.matcher(name).matches();
    if (bytes.length > MAX_BYTES
        || !(isNamedSo || name.endsWith(".json") || name.indexOf('.') < 0)) {
      return false;
    }
    String text = new String(bytes, UTF_8);
    return PRIVATE_KEY.matcher(text).find()
        || (isNamedSo && !CredentialRedactor.redact(text).equals(text));
  }
}
