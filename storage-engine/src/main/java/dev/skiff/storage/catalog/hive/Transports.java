package dev.skiff.storage.catalog.hive;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.hadoop.KerberosLogin;
import dev.skiff.storage.schema.TableOptions;
import java.io.File;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import javax.security.sasl.Sasl;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TSaslClientTransport;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import org.apache.thrift.transport.layered.TFramedTransport;

/** Opens the layers between Thrift and a metastore that its settings ask for: a socket, TLS, and Kerberos or frames. */
final class Transports {
    private static final String SASL = "metastore.sasl.enabled";
    private static final String PRINCIPAL = "metastore.kerberos.principal";
    private static final Map<String, String> PROTECTIONS =
            Map.of("privacy", "auth-conf", "integrity", "auth-int", "authentication", "auth");

    private final TableOptions settings;
    private final KerberosLogin login;

    Transports(TableOptions settings, KerberosLogin login) {
        this.settings = settings;
        this.login = login;
    }

    boolean usesKerberos() {
        return settings.flag(SASL);
    }

    /** The socket is connected. */
    TProtocol over(Socket socket, String host) throws IOException, TTransportException {
        TTransport transport = new TSocket(settings.flag("metastore.use.SSL") ? secured(socket, host) : socket);
        if (usesKerberos()) {
            transport = authenticated(transport, host);
        } else if (settings.flag("metastore.thrift.framed.transport.enabled")) {
            transport = new TFramedTransport(transport);
        }
        return settings.flag("metastore.thrift.compact.protocol.enabled")
                ? new TCompactProtocol(transport)
                : new TBinaryProtocol(transport, true, true);
    }

    private Socket secured(Socket socket, String host) throws IOException {
        try {
            KeyStore trusted = null;
            if (settings.has("metastore.truststore.path")) {
                trusted = KeyStore.getInstance(
                        new File(settings.string("metastore.truststore.path", "")),
                        settings.string("metastore.truststore.password")
                                .map(String::toCharArray)
                                .orElse(null));
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            SSLSocket secured =
                    (SSLSocket) context.getSocketFactory().createSocket(socket, host, socket.getPort(), true);
            SSLParameters parameters = secured.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            secured.setSSLParameters(parameters);
            secured.startHandshake();
            return secured;
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "Cannot use hive.metastore.truststore.path: " + e.getMessage(), e);
        }
    }

    private TTransport authenticated(TTransport plain, String host) {
        String principal = settings.string(PRINCIPAL, "").replace("_HOST", host.toLowerCase(Locale.ROOT));
        String[] parts = principal.split("[/@]", -1);
        if (parts.length != 3) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "With hive." + SASL + ", hive." + PRINCIPAL + " must have the form hive/_HOST@REALM");
        }
        List<String> wanted = settings.list("hadoop.rpc.protection");
        String protections = Stream.of("privacy", "integrity", "authentication")
                .filter(protection -> wanted.isEmpty() || wanted.stream().anyMatch(protection::equalsIgnoreCase))
                .map(PROTECTIONS::get)
                .collect(Collectors.joining(","));
        return login.authenticate("the metastore " + principal + " (hive." + PRINCIPAL + ")", () -> {
            TTransport transport = new TSaslClientTransport(
                    "GSSAPI",
                    null,
                    parts[0],
                    parts[1],
                    Map.of(Sasl.QOP, protections, Sasl.SERVER_AUTH, "true"),
                    null,
                    plain);
            transport.open();
            return transport;
        });
    }
}
