import { serve } from "./engine.ts";
import { RouteService } from "./route-service.ts";

serve(new RouteService());
