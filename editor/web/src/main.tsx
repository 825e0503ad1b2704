import "@xyflow/react/dist/base.css";
import "./styles/theme.css";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/dialogs.css";
import "./styles/canvas.css";
import "./styles/cards.css";
import "./styles/rows.css";
import "./styles/chips.css";
import { createRoot } from "react-dom/client";
import { onPageKey } from "./editing/commands";
import { connect } from "./project";
import { App } from "./shell/App";
import { keepAddress } from "./shell/address";
import { followPlay } from "./shell/followPlay";
import { followSpelling } from "./spelling/state";
import { followOverwritten } from "./unsaved/overwritten";
import { storeUnsaved } from "./unsaved/storage";

keepAddress();
connect();
followPlay();
followSpelling();
followOverwritten();
storeUnsaved();
addEventListener("keydown", onPageKey);

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
