package dev.selvedge.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.slf4j.LoggerFactory;

/** The socket, and Jetty behind it. It keeps no log of requests, which would hold addresses. */
public final class JettyListener implements AutoCloseable {
  private static final int MAX_HEAD = 32 << 10;
  private static final int MAX_CONNECTIONS = 10_000;
  private static final Duration TIME_TO_FINISH = Duration.ofSeconds(15);

  private final Server jetty;
  private final ServerConnector connector;
  private final String host;

  /** Takes the port at once, so that a clash shows before anything slow has loaded. */
  public JettyListener(String host, int port) {
    if (port < 0 || port > 65_535) {
      throw ToolError.invalid("The port must be from 1 to 65535, or 0 for any free one.");
    }
    this.host = host;
    QueuedThreadPool threads = new QueuedThreadPool();
    // A request that waits for a slow client then holds no thread of the system's.
    threads.setVirtualThreadsExecutor(Executors.newVirtualThreadPerTaskExecutor());
    threads.setName("http");
    jetty = new Server(threads);
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    http.setRequestHeaderSize(MAX_HEAD);
    http.setResponseHeaderSize(MAX_HEAD);
    // Paths name routes and never files, so an escaped slash or percent sign is only text.
    http.setUriCompliance(
        UriCompliance.DEFAULT.with(
            "routes",
            UriCompliance.Violation.AMBIGUOUS_PATH_SEPARATOR,
            UriCompliance.Violation.AMBIGUOUS_PATH_ENCODING));
    connector = new ServerConnector(jetty, new HttpConnectionFactory(http));
    connector.setHost(host);
    connector.setPort(port);
    connector.setAcceptQueueSize(1_024);
    connector.setShutdownIdleTimeout(100);
    jetty.addConnector(connector);
    NetworkConnectionLimit limit = new NetworkConnectionLimit(MAX_CONNECTIONS, jetty);
    limit.setEndPointIdleTimeout(1_000); // At the limit, idle connections make room.
    jetty.addBean(limit);
    try {
      connector.open();
    } catch (IOException | UnresolvedAddressException e) {
      throw new ToolError(
          ErrorCode.CONFLICT,
          "Could not listen on "
              + host
              + " port "
              + port
              + ": another program has it, or this machine has no such address. Choose another with"
              + " --port or --host.",
          e);
    }
  }

  /** Where a browser on this machine finds the server. */
  public String address() {
    String name =
        CidrSet.address(host).filter(InetAddress::isAnyLocalAddress).isPresent()
            ? "127.0.0.1"
            : host;
    return "http://"
        + (name.contains(":") && !name.startsWith("[") ? "[" + name + "]" : name)
        + ":"
        + connector.getLocalPort();
  }

  public boolean isOnLoopback() {
    return host.equals("localhost")
        || CidrSet.address(host).filter(InetAddress::isLoopbackAddress).isPresent();
  }

  public void start(Consumer<Exchange> handler) {
    ServletContextHandler context = new ServletContextHandler();
    context.getServletHandler().setDecodeAmbiguousURIs(true);
    context.addServlet(
        new ServletHolder(
            new HttpServlet() {
              @Override
              protected void service(HttpServletRequest request, HttpServletResponse response) {
                handler.accept(new Exchange(request, response));
              }
            }),
        "/*");
    context.setErrorHandler(JettyListener::explain);
    jetty.setErrorHandler(JettyListener::explain);
    jetty.setHandler(new GracefulHandler(context));
    jetty.setStopTimeout(TIME_TO_FINISH.toMillis());
    try {
      jetty.start();
    } catch (Exception e) {
      throw new IllegalStateException("Jetty did not start", e);
    }
  }

  /** Answers what never reached the request pipeline, without quoting any of it. */
  private static boolean explain(Request request, Response response, Callback done) {
    int status = response.getStatus();
    ToolError error =
        status == 503
            ? new ToolError(
                    ErrorCode.UNAVAILABLE,
                    "The server is stopping, and did not start on this request. Try again.")
                .withDetails(new ConcurrencyLimiter.Shed(true, 1))
            : status >= 500 && status != 505
                ? new ToolError(ErrorCode.UNEXPECTED, "The server failed unexpectedly.")
                : ToolError.invalid(
                    "This is no well-formed HTTP request, or its address and headers are over 32"
                        + " KiB.");
    ErrorDocument failure = ErrorDocument.of(error);
    // Of a head that is too long no header is known, and the client is most likely a browser.
    boolean browser =
        status == 414 || status == 431 || PageShell.isForBrowser(request.getHeaders()::get);
    response.getHeaders().put("Content-Type", browser ? PageShell.TYPE : "application/json");
    response.write(
        true,
        ByteBuffer.wrap(
            browser ? PageShell.failure(failure) : Json.compact(failure).getBytes(UTF_8)),
        done);
    return true;
  }

  /** Stops without waiting for the requests in hand. */
  public void closeAtOnce() {
    jetty.setStopTimeout(0);
    close();
  }

  /** Takes no more requests, and gives those in hand some time to finish. */
  @Override
  public void close() {
    try {
      jetty.stop();
    } catch (Exception e) {
      LoggerFactory.getLogger(JettyListener.class)
          .warn("Some requests were still running when the server stopped", e);
    } finally {
      connector.close();
    }
  }
}
