package dev.selvedge.workspace.web;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.yaml.ListSetting;
import dev.selvedge.io.http.Addresses;
import java.net.InetAddress;
import java.net.URI;
import java.util.Locale;
import java.util.function.Consumer;

/** Where an address that a model chose may lead. */
record AddressPolicy(ToolsetContext context) {
  static final ListSetting ALLOWED =
      new ListSetting(
          "web.allowed_hosts",
          "If any are listed, the only hosts that web_extract reads, with their subdomains");
  static final ListSetting PRIVATE =
      new ListSetting(
          "web.private_hosts",
          "Hosts on this machine or a private network that web_extract may read, each as HOST or"
              + " HOST:PORT");

  static final ListSetting TRUSTED =
      new ListSetting(
          "web.trusted_hosts",
          "Hosts, with their subdomains, whose pages the agent reads without asking");

  /** An address as people write one, with or without its scheme. */
  static URI addressOf(String written) {
    String typed = written.strip().replaceFirst("(?s)#.*", "");
    return Addresses.parse(typed.matches("(?s)[\\w+.-]+://.*") ? typed : "https://" + typed);
  }

  /** Whether the user has named this host in any of the lists. */
  boolean isTrusted(URI address) {
    return names(TRUSTED, address, true)
        || names(ALLOWED, address, true)
        || names(PRIVATE, address, false);
  }

  /** Refuses a host by its name, or else gives the check for the numbers that it resolves to. */
  Consumer<InetAddress> guard(URI address) {
    if (names(PRIVATE, address, false)) {
      return _ -> {};
    }
    if (!ALLOWED.in(context).isEmpty() && !names(ALLOWED, address, true)) {
      throw ToolError.forbidden(
          address.getHost()
              + " is not among the hosts in the user's setting "
              + ALLOWED.setting().key()
              + ". Do not work around that.");
    }
    return resolved -> {
      if (!Addresses.isPublic(resolved)) {
        throw ToolError.forbidden(
            address.getAuthority()
                + " is on this machine or a private network. The user can allow it in the setting "
                + PRIVATE.setting().key()
                + ".");
      }
    };
  }

  private boolean names(ListSetting list, URI address, boolean withSubdomains) {
    String host = address.getHost();
    int port =
        address.getPort() >= 0 ? address.getPort() : address.getScheme().equals("https") ? 443 : 80;
    return list.in(context).stream()
        .map(entry -> entry.toLowerCase(Locale.ROOT).replaceAll("^(https?://)?(\\*\\.)?|/.*", ""))
        .anyMatch(
            entry ->
                entry.equals(host)
                    || entry.equals(host + ":" + port)
                    || (withSubdomains && host.endsWith("." + entry)));
  }
}
