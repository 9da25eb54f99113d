//! Several real nodes on a real PostgreSQL.

mod chaos;
mod operating;
mod readers;

use serde_json::Value;

use crate::harness::{Postgres, Serene, free_port};

fn node(database: &Postgres, role: &str) -> Serene {
    let mut node = Serene::new();
    node.env.extend([
        ("SERENE_DATABASE_URL", database.url()),
        ("SERENE_NODE_LISTEN", format!("127.0.0.1:{}", free_port())),
        ("SERENE_NODE_ROLE", role.to_owned()),
    ]);
    node
}

fn address(node: &Serene) -> &str {
    &node.env["SERENE_NODE_LISTEN"]
}

/// The address of the node that holds a valid lease, as `node` sees it.
fn leader(node: &Serene) -> Option<String> {
    let cluster = node.json(&["status"])["cluster"].take();
    let nodes = cluster["nodes"].as_array()?;
    let leads = |node: &&Value| node["leader"] == true && cluster["lease"]["valid"] == true;
    Some(nodes.iter().find(leads)?["address"].as_str()?.to_owned())
}
