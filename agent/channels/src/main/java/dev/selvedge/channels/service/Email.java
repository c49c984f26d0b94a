package dev.selvedge.channels.service;

import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import jakarta.mail.Address;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Folder;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Store;
import jakarta.mail.Transport;
import jakarta.mail.UIDFolder;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;

/** A mailbox, read by IMAP and written by SMTP. A chat is the other person's address. */
final class Email implements Channel {
  static final String NAME = "email";

  /**
   * How to reach a mailbox.
   *
   * @param verifier the server whose DMARC pass a sender needs, as it names itself; empty if none
   */
  record Account(
      String address,
      String user,
      String password,
      String imap,
      String smtp,
      Optional<String> verifier,
      Duration poll) {
    @Override
    public String toString() {
      return address;
    }
  }

  private final Account account;

  Email(Account account) {
    this.account = account;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public int maxLength() {
    return 50_000;
  }

  @Override
  public void listen(Port port) throws InterruptedException {
    try (Store store = session("imap", account.imap()).getStore("imap")) {
      store.connect(account.user(), account.password());
      poll(store, port, port::receiveMissed);
      port.connected(account.address());
      while (true) {
        Thread.sleep(account.poll());
        poll(store, port, port::receive);
      }
    } catch (MessagingException e) {
      throw refusal("IMAP", e);
    }
  }

  /** The mailbox is never changed, and what was in it before the first start is not answered. */
  private void poll(Store store, Port port, Consumer<Incoming> receiver) throws MessagingException {
    try (Folder inbox = store.getFolder("INBOX")) {
      inbox.open(Folder.READ_ONLY);
      UIDFolder numbered = (UIDFolder) inbox;
      String epoch = account.address() + " " + numbered.getUIDValidity() + " ";
      Optional<Long> last =
          port.cursor()
              .filter(cursor -> cursor.startsWith(epoch))
              .map(cursor -> Long.valueOf(cursor.substring(epoch.length())));
      if (last.isEmpty()) {
        int count = inbox.getMessageCount();
        port.advance(epoch + (count == 0 ? 0 : numbered.getUID(inbox.getMessage(count))));
        return;
      }
      for (Message mail : numbered.getMessagesByUID(last.get() + 1, UIDFolder.MAXUID)) {
        long uid = mail == null ? 0 : numbered.getUID(mail);
        if (mail != null && uid > last.get()) {
          IncomingEmail.read(mail, epoch + uid, account.address(), account.verifier())
              .ifPresent(receiver);
          port.advance(epoch + uid);
        }
      }
    }
  }

  @Override
  public void send(Outgoing message) {
    try {
      String domain = account.address().substring(account.address().indexOf('@') + 1);
      MimeMessage mail =
          new MimeMessage(session("smtp", account.smtp())) {
            @Override
            protected void updateMessageID() throws MessagingException {
              setHeader("Message-ID", "<" + message.id() + "@" + domain + ">");
            }
          };
      InternetAddress to = new InternetAddress(message.chat(), true);
      mail.setFrom(new InternetAddress(account.address(), true));
      mail.setRecipient(Message.RecipientType.TO, to);
      mail.setHeader(
          "Auto-Submitted", message.thread().isEmpty() ? "auto-generated" : "auto-replied");
      IncomingEmail.placeInThread(mail, message.thread(), message.text());
      mail.setText(message.text(), "UTF-8");
      Transport.send(mail, new Address[] {to}, account.user(), account.password());
    } catch (MessagingException e) {
      throw refusal("SMTP", e);
    }
  }

  /** TLS is required, from the start or by STARTTLS, of any server that is not on this machine. */
  private static Session session(String protocol, String url) {
    Matcher parts =
        Pattern.compile(protocol + "(s?)://([\\w.-]+)(?::(\\d{1,5}))?/?")
            .matcher(url.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw ChannelFailure.lasting(
          "Write channels.email."
              + protocol
              + " as "
              + protocol
              + "s://HOST[:PORT], or "
              + protocol
              + ":// for STARTTLS.");
    }
    boolean wrapped = !parts.group(1).isEmpty();
    String upgrade =
        String.valueOf(!wrapped && !Set.of("127.0.0.1", "localhost").contains(parts.group(2)));
    String usualPort =
        protocol.equals("imap") ? (wrapped ? "993" : "143") : wrapped ? "465" : "587";
    Properties properties = new Properties();
    Map.of(
            "host",
            parts.group(2),
            "port",
            Objects.requireNonNullElse(parts.group(3), usualPort),
            "ssl.enable",
            String.valueOf(wrapped),
            "ssl.checkserveridentity",
            "true",
            "starttls.enable",
            upgrade,
            "starttls.required",
            upgrade,
            "connectiontimeout",
            "20000",
            "timeout",
            "60000",
            "peek",
            "true",
            // The default looks this machine's name up, and tells it to the server.
            "localhost",
            "localhost")
        .forEach((key, value) -> properties.put("mail." + protocol + "." + key, value));
    return Session.getInstance(properties);
  }

  private ChannelFailure refusal(String protocol, MessagingException e) {
    String message =
        "The "
            + protocol
            + " server failed: "
            + Texts.shorten(
                ControlCodes.oneLine(
                    String.valueOf(e.getMessage()).replace(account.password(), "")),
                200);
    if (e instanceof AuthenticationFailedException) {
      return ChannelFailure.lasting(message + ". Check channels.email.user and EMAIL_PASSWORD.");
    }
    boolean deferred =
        e.getNextException() instanceof SMTPAddressFailedException failed
            && failed.getReturnCode() < 500;
    boolean misaddressed =
        e instanceof AddressException
            || (e instanceof SendFailedException failed
                && failed.getInvalidAddresses() != null
                && failed.getInvalidAddresses().length > 0);
    return misaddressed && !deferred
        ? ChannelFailure.lasting(message)
        : ChannelFailure.passing(message);
  }
}
