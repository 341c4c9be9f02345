package dev.skiff.tck.catalog;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ServerSocketFactory;
import org.apache.commons.io.IOUtils;

/** Stands between a client and a server on loopback, and can go down at a chosen request. */
final class Relay implements AutoCloseable {
    private final InetAddress loopback = InetAddress.getByName("127.0.0.1");
    private final ServerSocket listener;
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicInteger requests = new AtomicInteger();
    private volatile int lastRequest = Integer.MAX_VALUE;

    Relay(int serverPort) throws IOException {
        this(serverPort, ServerSocketFactory.getDefault());
    }

    Relay(int serverPort, ServerSocketFactory listeners) throws IOException {
        listener = listeners.createServerSocket(0, 50, loopback);
        inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(loopback, serverPort);
                sockets.addAll(List.of(client, server));
                inBackground(() -> pass(client, server, true));
                inBackground(() -> pass(server, client, false));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** The server still gets that request, but its answer is lost, and so is all that follows. */
    void goDownAt(int request) {
        requests.set(0);
        lastRequest = request;
    }

    /** Whether it had gone down. */
    boolean comeBack() {
        boolean wasDown = requests.get() >= lastRequest;
        lastRequest = Integer.MAX_VALUE;
        return wasDown;
    }

    /** As a firewall does to connections that are idle. */
    void cutConnections() {
        sockets.forEach(IOUtils::closeQuietly);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cutConnections();
    }

    private Void pass(Socket from, Socket to, boolean isRequest) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] bytes = new byte[1 << 16];
            for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
                if (isRequest ? requests.incrementAndGet() > lastRequest : requests.get() >= lastRequest) {
                    break;
                }
                to.getOutputStream().write(bytes, 0, count);
            }
        }
        return null;
    }

    private static void inBackground(Callable<?> work) {
        Thread thread = new Thread(new FutureTask<>(work));
        thread.setDaemon(true);
        thread.start();
    }
}
