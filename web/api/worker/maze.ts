import createModule from "#module/maze";
import { Engine, serve } from "./engine.ts";

serve(new Engine(createModule));
