import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** Runs HDFS on loopback in a folder, writes its address to a file, and ends with the process that started it. */
class MiniHdfs {
    public static void main(String[] args) throws Exception {
        MiniDFSCluster cluster = new MiniDFSCluster.Builder(new Configuration(), new File(args[0])).build();
        cluster.waitActive();
        Files.writeString(Path.of(args[1]), "hdfs://127.0.0.1:" + cluster.getNameNodePort());
        System.in.read();
        System.exit(0);
    }
}
