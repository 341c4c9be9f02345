package dev.skiff.storage.catalog.rest;

import java.net.Socket;
import org.apache.hc.client5.http.io.ManagedHttpClientConnection;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.SocketHolder;
import org.jspecify.annotations.Nullable;

/** HttpClient's usual connection logs every header and byte at DEBUG, and so the tokens that go either way. */
final class UnloggedConnection extends DefaultBHttpClientConnection implements ManagedHttpClientConnection {
    UnloggedConnection() {
        super(Http1Config.DEFAULT);
    }

    @Override
    public @Nullable Socket getSocket() {
        SocketHolder holder = getSocketHolder();
        return holder == null ? null : holder.getSocket();
    }

    /** Each request sets its own timeout, so none is kept over a stay in the pool. */
    @Override
    public void passivate() {}

    @Override
    public void activate() {}
}
