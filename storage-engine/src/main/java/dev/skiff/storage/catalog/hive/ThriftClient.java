package dev.skiff.storage.catalog.hive;

import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.hadoop.KerberosLogin;
import dev.skiff.storage.schema.TableOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.jspecify.annotations.Nullable;

/** One connection to the first metastore that answers, at which threads take turns. It is opened at first use, and after a failure. */
final class ThriftClient implements AutoCloseable {
    private static final int CONNECT_MILLIS = 3_000;
    private static final int FIRST_ANSWER_MILLIS = 10_000;

    /** A server or a firewall may have closed a connection that has been idle for longer, and a change is sent only once. */
    private static final Duration TRUSTED_IDLE = Duration.ofSeconds(1);

    /** The field of an answer that holds the result. The others hold exceptions. */
    static final int RESULT = 0;

    private final List<InetSocketAddress> servers;
    private final Transports transports;
    private final String user;
    private final boolean namesUser;
    private final int answerMillis;
    private final Set<Call> unknownCalls = EnumSet.noneOf(Call.class);
    private @Nullable Socket socket;
    private @Nullable TProtocol protocol;
    private long lastUsedNanos;
    private int sequence;
    private boolean closed;

    ThriftClient(HiveSettings settings, KerberosLogin login) {
        TableOptions values = settings.values();
        servers = new ArrayList<>(settings.servers());
        transports = new Transports(values, login);
        user = login.userName();
        namesUser = !transports.usesKerberos() && values.flag("metastore.execute.setugi", true);
        // Without a unit, Hive means seconds.
        String timeout = values.string("metastore.client.socket.timeout", "600").replaceFirst("(?<=\\d)$", "s");
        String key = "hive.metastore.client.socket.timeout";
        answerMillis = (int) Math.min(
                Integer.MAX_VALUE,
                new TableOptions(Map.of(key, timeout))
                        .duration(key, Duration.ZERO)
                        .toMillis());
    }

    String user() {
        return user;
    }

    synchronized String address() {
        return "The Hive metastore at "
                + servers.stream().map(ThriftClient::spell).collect(Collectors.joining(","));
    }

    /** The answer; none if the thing does not exist or already does, as {@link Call#plainNo} has it. */
    synchronized Optional<Struct> call(Call call, Struct arguments) {
        if (!call.isRepeatable && protocol != null && System.nanoTime() - lastUsedNanos > TRUSTED_IDLE.toNanos()) {
            call(Call.GET_DATABASE, Struct.of(Catalog.DEFAULT_DATABASE));
        }
        for (boolean mayRepeat = call.isRepeatable && protocol != null; ; mayRepeat = false) {
            try {
                return outcome(call, exchange(open(), call, arguments));
            } catch (TApplicationException e) {
                if (e.getType() == TApplicationException.UNKNOWN_METHOD) {
                    unknownCalls.add(call);
                }
                throw refusal(call, String.valueOf(e.getMessage()));
            } catch (TException e) {
                disconnect();
                if (!mayRepeat) {
                    throw new SkiffException(
                            call.isRepeatable ? ErrorCode.IO_ERROR : ErrorCode.COMMIT_UNKNOWN,
                            address() + " gave no answer to " + call
                                    + (call.isRepeatable ? "" : ", which it may or may not have done") + ": "
                                    + e.getMessage(),
                            e);
                }
            }
        }
    }

    /** What the first gives or, if the metastore is too old to have its call, the second. */
    synchronized <T> T either(Call call, Supplier<T> current, Supplier<T> older) {
        if (!unknownCalls.contains(call)) {
            try {
                return current.get();
            } catch (SkiffException e) {
                if (!unknownCalls.contains(call)) {
                    throw e;
                }
            }
        }
        return older.get();
    }

    @Override
    public synchronized void close() {
        closed = true;
        disconnect();
    }

    private Optional<Struct> outcome(Call call, Struct answer) {
        for (short id : answer.ids()) {
            if (id != RESULT && id == call.plainNo) {
                return Optional.empty();
            } else if (id != RESULT) {
                throw refusal(call, answer.struct(id).string(1));
            }
        }
        return Optional.of(answer);
    }

    private SkiffException refusal(Call call, String reason) {
        boolean denied = reason.contains("AccessControlException") || reason.contains("Permission");
        return new SkiffException(
                denied ? ErrorCode.ACCESS_DENIED : ErrorCode.IO_ERROR,
                address() + " refused " + call + ": " + reason.strip());
    }

    private Struct exchange(TProtocol open, Call call, Struct arguments) throws TException {
        open.writeMessageBegin(new TMessage(call.toString(), TMessageType.CALL, ++sequence));
        arguments.write(open);
        open.writeMessageEnd();
        open.getTransport().flush();
        TMessage message = open.readMessageBegin();
        try {
            if (message.type == TMessageType.EXCEPTION) {
                throw TApplicationException.readFrom(open);
            }
            return Struct.read(open);
        } finally {
            open.readMessageEnd();
            lastUsedNanos = System.nanoTime();
        }
    }

    private TProtocol open() {
        if (closed) {
            throw new SkiffException(ErrorCode.IO_ERROR, "The connection to the Hive metastore is closed");
        }
        List<String> problems = new ArrayList<>();
        while (protocol == null) {
            if (problems.size() == servers.size()) {
                throw new SkiffException(
                        ErrorCode.IO_ERROR,
                        "No Hive metastore answers; check the property uri. " + String.join(". ", problems));
            }
            try {
                protocol = connect(servers.get(0));
            } catch (IOException | TException e) {
                boolean wasReached = socket != null && socket.isConnected() && !(e instanceof IOException);
                problems.add(spell(servers.get(0)) + ": " + e
                        + (wasReached ? "; if it uses Kerberos or TLS, give its hive-site.xml in hive-conf-dir" : ""));
                Collections.rotate(servers, -1);
            } finally {
                if (protocol == null) {
                    disconnect();
                }
            }
        }
        return protocol;
    }

    /** It waits for a first answer, since a server that is stuck, or is something else, still accepts connections. */
    private TProtocol connect(InetSocketAddress server) throws IOException, TException {
        Socket opened = new Socket();
        socket = opened;
        opened.connect(new InetSocketAddress(server.getHostString(), server.getPort()), CONNECT_MILLIS);
        opened.setSoTimeout(FIRST_ANSWER_MILLIS);
        TProtocol open = transports.over(opened, server.getHostString());

        if (namesUser) {
            // The metastore then makes and moves folders as this user, and not as itself.
            exchange(open, Call.SET_UGI, Struct.of(user).putStrings(2, List.of()));
        } else if (!transports.usesKerberos()) {
            exchange(open, Call.GET_DATABASE, Struct.of(Catalog.DEFAULT_DATABASE));
        }
        opened.setSoTimeout(answerMillis);
        return open;
    }

    private void disconnect() {
        IOUtils.closeQuietly(socket);
        socket = null;
        protocol = null;
    }

    private static String spell(InetSocketAddress server) {
        return "thrift://" + server.getHostString() + ":" + server.getPort();
    }
}
