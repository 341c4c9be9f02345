package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.ForwardingFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.SecretDigest;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.fs.StorageProperties;
import dev.skiff.storage.schema.TableName;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The file systems of a connection's tables. Tables with the same keys share one, and those that fall idle are closed. */
final class Stores implements AutoCloseable {
    private static final long LAST_HOUR_MILLIS = Duration.ofHours(1).toMillis();
    private static final long SHORTEST_USE_MILLIS = 1000;
    private static final int FEW_STORES = 8;
    private static final Duration IDLE = Duration.ofMinutes(2);

    /** The settings that a table's token leads to. It is used until the first time, and serves until the second. */
    private record Token(StoreSettings settings, SecretDigest digest, long renewAtMillis, long expiresAtMillis) {
        static Token of(StoreSettings settings, long expiresAtMillis) {
            long now = System.currentTimeMillis();
            // A token that lives for an hour or less would otherwise be asked for at every file.
            long use = Math.max(expiresAtMillis - now - LAST_HOUR_MILLIS, (expiresAtMillis - now) / 2);
            return new Token(
                    settings,
                    SecretDigest.of(settings.values()),
                    now + Math.max(use, SHORTEST_USE_MILLIS),
                    expiresAtMillis);
        }
    }

    private final RestClient client;
    private final Predicate<Location> mayBeLocal;
    private final StoreSettings own;
    private final Map<String, Token> tokens = new ConcurrentHashMap<>();
    private final Map<SecretDigest, SharedStore> vended = new HashMap<>();
    private final FileIo external;
    private @Nullable FileIo managed;
    private boolean closed;

    Stores(RestClient client, Map<String, String> properties, Predicate<Location> mayBeLocal) {
        this.client = client;
        this.mayBeLocal = mayBeLocal;
        own = new StoreSettings(properties);
        external = Storage.anywhere(new StorageProperties(properties), mayBeLocal);
    }

    /** The user's own, for tables whose files the catalog does not manage. */
    FileIo external() {
        return external;
    }

    /** It makes no request before a file is used. */
    FileIo of(TableDescription table) {
        if (table.isExternal()) {
            return external;
        }
        if (!client.config().vendsTokens()) {
            return managed();
        }
        return new ForwardingFileIo() {
            // Of the threads that find the token old, one renews it.
            @Override
            protected synchronized FileIo next(Location location) {
                return shared(token(table));
            }
        };
    }

    List<String> unfollowed() {
        return client.config().unfollowed(own);
    }

    @Override
    public synchronized void close() {
        closed = true;
        Stream.concat(Stream.of(external, managed), vended.values().stream())
                .filter(Objects::nonNull)
                .forEach(FileIo::close);
        vended.clear();
        tokens.clear();
    }

    private synchronized FileIo managed() {
        if (managed == null) {
            managed = open(client.config().over(own));
        }
        return managed;
    }

    private Token token(TableDescription table) {
        String key = table.id() + " " + table.name();
        Token known = tokens.get(key);
        long now = System.currentTimeMillis();
        if (known != null && now < known.renewAtMillis()) {
            return known;
        }
        Token token;
        try {
            token = fetch(table.name());
        } catch (RestFailure e) {
            if (known == null || now >= known.expiresAtMillis() || e.code() != ErrorCode.IO_ERROR) {
                throw e;
            }
            token = Token.of(known.settings(), known.expiresAtMillis());
        }
        tokens.values().removeIf(other -> other.expiresAtMillis() < now);
        tokens.put(key, token);
        return token;
    }

    private Token fetch(TableName table) {
        ServerConfig config = client.config();
        return client.get(RestClient.table(table) + "/token", answer -> {
            Map<String, String> sent = answer.strings("token");
            config.ossEndpoint().ifPresent(endpoint -> sent.put("fs.oss.endpoint", endpoint));
            return Token.of(config.over(own).withOverrides(sent), answer.get("expiresAtMillis", Long.class));
        });
    }

    private synchronized FileIo shared(Token token) {
        SharedStore store = vended.get(token.digest());
        if (store == null) {
            if (vended.size() >= FEW_STORES) {
                closeIdle();
            }
            store = new SharedStore(open(token.settings()));
            vended.put(token.digest(), store);
        }
        store.touch();
        return store;
    }

    private void closeIdle() {
        List<SharedStore> idle =
                vended.values().stream().filter(store -> store.isIdleFor(IDLE)).toList();
        vended.values().removeAll(idle);
        idle.forEach(SharedStore::close);
    }

    /** The server decides between racing commits, so the store need not. */
    private FileIo open(StoreSettings settings) {
        if (closed) {
            throw new SkiffException(ErrorCode.IO_ERROR, "The connection to the catalog is closed");
        }
        Map<String, String> values = new HashMap<>(settings.values());
        values.put(StorageProperties.SINGLE_WRITER, "true");
        return Storage.anywhere(new StorageProperties(values), mayBeLocal);
    }
}
