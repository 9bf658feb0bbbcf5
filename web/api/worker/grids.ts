import createModule from "#module/grids";
import { Engine, serve } from "./engine.ts";

serve(new Engine(createModule));
