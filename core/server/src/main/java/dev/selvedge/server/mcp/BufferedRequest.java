package dev.selvedge.server.mcp;

import dev.selvedge.server.http.Exchange;
import io.modelcontextprotocol.common.McpTransportContext;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.ByteArrayInputStream;

/**
 * A request whose body the request pipeline has read already, as the SDK's transport expects it.
 */
final class BufferedRequest extends HttpServletRequestWrapper {
  private final ByteArrayInputStream body;
  private final McpTransportContext context;

  BufferedRequest(Exchange exchange, McpTransportContext context) {
    super(exchange.request());
    this.body = new ByteArrayInputStream(exchange.body());
    this.context = context;
  }

  McpTransportContext context() {
    return context;
  }

  @Override
  public String getRequestURI() {
    return "/mcp";
  }

  @Override
  public String getCharacterEncoding() {
    return "UTF-8";
  }

  @Override
  public ServletInputStream getInputStream() {
    return new ServletInputStream() {
      @Override
      public int read() {
        return body.read();
      }

      @Override
      public int read(byte[] into, int offset, int length) {
        return body.read(into, offset, length);
      }

      @Override
      public boolean isFinished() {
        return body.available() == 0;
      }

      @Override
      public boolean isReady() {
        return true;
      }

      @Override
      public void setReadListener(ReadListener listener) {
        throw new IllegalStateException("The body has been read");
      }
    };
  }
}
