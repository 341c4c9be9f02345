import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TUGIBasedProcessor;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.txn.TxnDbUtil;
import org.apache.hadoop.hive.shims.ShimLoader;
import org.apache.hadoop.hive.thrift.HadoopThriftAuthBridge;
import org.apache.hadoop.hive.thrift.TUGIContainingTransport;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.thrift.TBaseProcessor;
import org.apache.thrift.TProcessor;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;
import org.apache.thrift.transport.TTransportFactory;

/** A Hive metastore on Derby and, on request, a Kerberos server and an HDFS. All listen on loopback, which Hive's launcher cannot. */
final class HiveServers {
    static final List<String> CALLS = new CopyOnWriteArrayList<>();

    private static final String SERVICE = "hive/localhost@EXAMPLE.COM";
    private static final File KEYTAB = new File("service.keytab").getAbsoluteFile();

    private HiveServers() {}

    /** Gives the URIs of a metastore, and of the same one as it would be before Hive 2.3. */
    static List<String> plain(String warehouse) throws Exception {
        IHMSHandler handler = handler(warehouse, new Configuration());
        TUGIBasedProcessor<IHMSHandler> old = new TUGIBasedProcessor<>(handler);
        var functions = TBaseProcessor.class.getDeclaredField("processMap");
        functions.setAccessible(true);
        ((Map<?, ?>) functions.get(old)).keySet().removeAll(List.of("get_table_req", "get_table_objects_by_name_req"));
        return List.of(
                serve(new TUGIBasedProcessor<>(handler), new TUGIContainingTransport.Factory()),
                serve(old, new TUGIContainingTransport.Factory()));
    }

    /** Gives the URIs of a metastore and an HDFS that both need Kerberos, then its configuration and the keytab of {@code ada}. */
    static List<String> secured() throws Exception {
        Properties settings = MiniKdc.createConf();
        settings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
        MiniKdc kdc = new MiniKdc(settings, new File("kdc").getAbsoluteFile());
        kdc.start();
        File user = new File("ada.keytab").getAbsoluteFile();
        kdc.createPrincipal(user, "ada");
        kdc.createPrincipal(KEYTAB, "hive/localhost");

        Configuration hadoop = new Configuration();
        hadoop.set("hadoop.security.authentication", "kerberos");
        hadoop.set("hadoop.proxyuser.hive.hosts", "*");
        hadoop.set("hadoop.proxyuser.hive.users", "*");
        hadoop.set("dfs.block.access.token.enable", "true");
        hadoop.set("ignore.secure.ports.for.testing", "true");
        hadoop.set("dfs.web.authentication.kerberos.principal", SERVICE);
        hadoop.set("dfs.permissions.enabled", "false");
        for (String node : List.of("dfs.namenode.", "dfs.datanode.")) {
            hadoop.set(node + "kerberos.principal", SERVICE);
            hadoop.set(node + "keytab.file", KEYTAB.getPath());
        }
        UserGroupInformation.setConfiguration(hadoop);
        MiniDFSCluster cluster = new MiniDFSCluster.Builder(hadoop, new File("hdfs").getAbsoluteFile()).build();
        cluster.waitActive();
        String hdfs = "hdfs://localhost:" + cluster.getNameNodePort();

        HadoopThriftAuthBridge.Server bridge =
                ShimLoader.getHadoopThriftAuthBridge().createServer(KEYTAB.getPath(), SERVICE);
        TProcessor processor = new ThriftHiveMetastore.Processor<>(handler(hdfs + "/warehouse", hadoop));
        String metastore = serve(
                bridge.wrapNonAssumingProcessor(processor),
                bridge.createTransportFactory(Map.of("javax.security.sasl.qop", "auth-conf")));
        return List.of(metastore, hdfs, kdc.getKrb5conf().getPath(), user.getPath());
    }

    private static IHMSHandler handler(String warehouse, Configuration hadoop) throws Exception {
        HiveConf conf = new HiveConf(hadoop, HiveConf.class);
        conf.set("javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true");
        conf.set("datanucleus.schema.autoCreateAll", "true");
        conf.set("hive.metastore.schema.verification", "false");
        conf.set("hive.metastore.warehouse.dir", warehouse);
        TxnDbUtil.prepDb(conf);
        IHMSHandler hive = RetryingHMSHandler.getProxy(conf, new HiveMetaStore.HMSHandler("test", conf, false), false);
        return (IHMSHandler) Proxy.newProxyInstance(
                IHMSHandler.class.getClassLoader(), new Class<?>[] {IHMSHandler.class}, (proxy, method, arguments) -> {
                    CALLS.add(method.getName());
                    try {
                        return method.invoke(hive, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    private static String serve(TProcessor processor, TTransportFactory transports) throws Exception {
        ServerSocket socket = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
        TThreadPoolServer server = new TThreadPoolServer(new TThreadPoolServer.Args(new TServerSocket(socket))
                .processor(processor)
                .transportFactory(transports));
        new Thread(server::serve).start();
        return "thrift://127.0.0.1:" + socket.getLocalPort();
    }
}
