import createModule from "#module/grids";
import { serve } from "./engine.ts";
import { GridsService } from "./grids-service.ts";

serve(new GridsService(createModule));
